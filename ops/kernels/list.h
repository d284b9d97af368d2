#pragma once

#include <stdexcept>
#include <string>

#include "ops/kernels/block_mean.h"
#include "ops/kernels/bricks.h"
#include "ops/kernels/clahe.h"
#include "ops/kernels/combine.h"
#include "ops/kernels/components.h"
#include "ops/kernels/convolve.h"
#include "ops/kernels/distance.h"
#include "ops/kernels/extreme.h"
#include "ops/kernels/fourier.h"
#include "ops/kernels/grid.h"
#include "ops/kernels/host_loop.h"
#include "ops/kernels/intensity.h"
#include "ops/kernels/interpolate.h"
#include "ops/kernels/kernel.h"
#include "ops/kernels/local_threshold.h"
#include "ops/kernels/mean.h"
#include "ops/kernels/median.h"
#include "ops/kernels/non_local_means.h"
#include "ops/kernels/nuclei.h"
#include "ops/kernels/objects.h"
#include "ops/kernels/peaks.h"
#include "ops/kernels/pick.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/project.h"
#include "ops/kernels/rearrange.h"
#include "ops/kernels/richardson_lucy.h"
#include "ops/kernels/rolling_ball.h"
#include "ops/kernels/section.h"
#include "ops/kernels/statistics.h"

// Only the back ends include this, so a new kernel recompiles little. Each back end has one run() for every
// kernel here, and a program in which one is missing does not link.
namespace lamina {

template <class... Descriptions>
struct KernelList {
  /// Calls `visitor` with the kernel's description.
  template <class Visitor>
  static void visit(const Kernel& kernel, const Visitor& visitor) {
    const auto visited = [&](const auto* description) {
      if (description != nullptr) visitor(*description);
      return description != nullptr;
    };
    if (!(visited(std::any_cast<Descriptions>(&kernel.description)) || ...)) {
      throw std::logic_error(std::string("This kernel is not listed: ") + kernel.description.type().name());
    }
  }
};

// clang-format off
using Kernels = KernelList<
    ApplyWindow,
    Arithmetic,
    BlockMean,
    Cast,
    ClampToRange,
    CompareWithMean,
    Convert,
    Convolve,
    CorrectEstimate,
    CountBins,
    CountValues,
    DistanceTransform,
    DivideImage,
    EqualiseTiles,
    Extrapolate,
    Extreme,
    FillHoles,
    FillMarked,
    FindBasins,
    FindBrickRanges,
    FindPasses,
    FindPeak,
    FindPits,
    FindRange,
    FinishDistances,
    FinishProjection,
    FlatField,
    FoldProjection,
    FourierFilter,
    FourierTransform,
    HostLoop,
    JoinTerms,
    KeepSharpest,
    KeepSummits,
    LabelComponents,
    MarkBackground,
    Mean,
    MeasureIntensities,
    MeasureShapes,
    Median,
    NonLocalMeans,
    NonZero,
    PadAsFloat,
    ProjectMedian,
    RateOutlines,
    Rearrange,
    Rectify,
    Reindex,
    Relabel,
    ReplaceOutliers,
    Resample,
    RollBall,
    Rotate,
    Section,
    Sharpen,
    ShrinkSmoothed,
    SpreadLabels,
    SquareLaplacian,
    Steepness,
    SubtractShrunken,
    SumAlong,
    SumSlices,
    SumWeighted,
    TabulateTiles,
    Threshold,
    WeighDistances>;
// clang-format on

}  // namespace lamina
