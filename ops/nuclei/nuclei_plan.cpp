// Each nucleus is outlined at a share of its own height above the local background, so neither the background
// nor a brighter nucleus further off decides its size. Those that touch are parted by a watershed on the
// distance from the outline. Then what is too small, or has no sharper edge than the background's own
// roughness, is dropped. All lengths are in diameters, and all grey levels are measured from the volume.

#include "ops/nuclei/nuclei_plan.h"

#include "ops/kernels/distance.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/statistics.h"
#include "ops/nuclei/levels.h"
#include "ops/nuclei/selection.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/segmentation/watershed.h"
#include "ops/spilling/global_kernels.h"

namespace lamina::nuclei {
namespace {

/// Against noise. It moves an edge little.
constexpr double kDetailSigma = 1.0 / 16;
/// The background is an opening by a box that no nucleus holds.
constexpr double kBackgroundRadius = 0.7;
/// The brightness of a nucleus is taken without details of this radius, such as bright nucleoli, and blurred.
constexpr double kSpeckRadius = 0.1;
constexpr double kBodySigma = 1.0 / 7;
/// From the outline of a nucleus to where it has its full brightness.
constexpr double kPeakReach = 0.4;
/// How far the glow of a nucleus is felt.
constexpr double kGlowReach = 1.3;

/// As shares of the usual peak: the most that the background is taken to reach, and the dimmest nucleus.
constexpr double kHighestGround = 0.4;
constexpr double kDimmestPeak = 0.1;
/// As shares of a peak: its glow, and the highest that another's glow can push its outline.
constexpr double kGlow = 0.25;
constexpr float kHighestOutline = 0.85F;
/// The least steepness of an outline, as a multiple of the roughness.
constexpr double kLeastEdge = 2.5;
/// An outline that would take longer than 1 / this to reach its peak is that of something out of focus.
constexpr double kLeastSharpness = 1.5;

/// Keeps the roughness of an outline from making peaks in the distance.
constexpr double kDistanceSigma = 0.05;
/// Two peaks are one nucleus if the pass is within this share of the lower, or if they are this close.
constexpr double kLeastNeck = 0.15;
constexpr double kLeastApart = 0.3;
/// Of the ball that has the volume of the smallest nucleus.
constexpr double kLeastWidth = 0.45;

class NucleiPlan : public steps::LabellingPlan {
 public:
  NucleiPlan(const StackInfo& input, const Settings& settings, std::vector<std::string> notes)
      : LabellingPlan(input),
        settings_(settings),
        scale_(settings.diameter, input.shape),
        notes_(std::move(notes)) {
    const Box volume = input.shape.volume(0, 0);
    scratch_ = {4, {volume, SampleType::Float32}};
    scratch_.insert(scratch_.end(), {{volume, SampleType::UInt8}, DistanceTransform::scratch(volume)});
    for (const auto& more : {scale_.blurScratch(), selectionScratch(volume), FindBasins::scratch(volume)})
      scratch_.insert(scratch_.end(), more.begin(), more.end());
  }

  std::vector<std::string> notes() const override { return notes_; }
  Needs needs(const Box& box) const override { return {.inputs = {{0, box}}, .scratch = scratch_}; }

 private:
  SlabWork slabWork(const Box& volume) const override {
    const auto widest_reach = static_cast<Index>((kGlowReach - kPeakReach) * scale_.diameter().z) + 1;
    return {50, joined({spilling::leastToFilter(volume, widest_reach), spilling::leastToMeasure(volume),
                        spilling::leastForDistances(volume), spilling::leastForBasins(volume)})};
  }

  Census label(Workspace& work, const std::vector<Block>& inputs, const Block& labels) const override {
    const Block grey = inputs[0].withY(labels.box.y).withX(labels.box.x);
    Block image = aboveBackground(work, grey);
    work.report(0.2);
    const auto [peaks, levels] = findPeaks(work, image);
    work.report(0.4);

    const MarkBackground marking = markingFor(levels);
    const Block mask = work.scratch({labels.box, SampleType::UInt8});
    work.run(marking, {image, peaks, scale_.maximum(work, peaks, kGlowReach - kPeakReach)}, {mask});
    fillNuclei(work, scale_, mask, labels);
    Block heights = work.scratch({labels.box, SampleType::Float32});
    work.run(DistanceTransform{scale_.spacing()}, {mask}, {heights, labels});
    work.report(0.6);

    const Block ratings = work.scratch({labels.box, SampleType::Float32});
    work.run(steepnessFor(scale_), {image}, {ratings});
    work.run(ratingFor(levels), {ratings, heights, peaks}, {ratings});
    work.run(WeighDistances{marking.outline}, {heights, image, peaks}, {heights});
    image = {};
    heights = scale_.blurred(work, heights, kDistanceSigma);
    if (isFloat(grey.type)) removeNan(work, grey, mask);
    steps::floodFromPeaks(work, heights, mask, scale_.spacing(), mergeRule(), labels);
    work.report(0.9);
    return keepNuclei(work, scale_, labels, ratings, kLeastWidth);
  }

  Block aboveBackground(Workspace& work, Block grey) const {
    if (isFloat(grey.type)) grey = madeFinite(work, grey);
    Block image = scale_.blurred(work, grey, kDetailSigma);
    grey = {};
    work.run(Arithmetic{Operator::Subtract}, {image, scale_.opened(work, image, kBackgroundRadius)}, {image});
    return image;
  }

  /// A blur would spread what is not finite over a whole nucleus.
  static Block madeFinite(Workspace& work, const Block& grey) {
    Interval range{HUGE_VAL, -HUGE_VAL};
    work.run(FindRange{&range}, {grey}, {});
    if (range.low > range.high) range = {};
    Block finite = work.scratch({grey.box, SampleType::Float32});
    work.run(ClampToRange{static_cast<float>(range.low), static_cast<float>(range.high)}, {grey}, {finite});
    return finite;
  }

  static void removeNan(Workspace& work, const Block& grey, const Block& mask) {
    const Block known = work.scratch({mask.box, SampleType::UInt8});
    work.run(Threshold{HUGE_VALF, true}, {grey}, {known});
    work.run(Arithmetic{Operator::Min}, {mask, known}, {mask});
  }

  /// For each voxel, the brightness of the brightest nucleus within reach.
  std::pair<Block, Levels> findPeaks(Workspace& work, const Block& image) const {
    const Block bodies = scale_.blurred(work, scale_.opened(work, image, kSpeckRadius), kBodySigma);
    const Block peaks = scale_.maximum(work, bodies, kPeakReach);
    work.run(KeepSummits{}, {bodies, peaks}, {bodies});
    return {peaks, measureLevels(work, scale_, image, bodies)};
  }

  MarkBackground markingFor(const Levels& levels) const {
    const double sensitivity = settings_.sensitivity;
    const double rise = levels.backgroundRise() / sensitivity;
    const double ground = std::min(rise, kHighestGround * levels.usual_peak);
    const double least_peak = std::max(rise, kDimmestPeak * levels.usual_peak / sensitivity);
    return {.outline = {static_cast<float>(ground), static_cast<float>(settings_.outline)},
            .least_peak = static_cast<float>(least_peak),
            .glow_share = static_cast<float>(kGlow / sensitivity),
            .most_glow = static_cast<float>(kGlow * levels.usual_peak / sensitivity),
            .highest_share = kHighestOutline};
  }

  RateOutlines ratingFor(const Levels& levels) const {
    const auto [z, y, x] = scale_.diameter();
    // At least the outermost voxels.
    const double depth = std::max(kDetailSigma, 1.5 / std::max({z, y, x, 1.0}));
    return {.depth = static_cast<float>(depth),
            .least = static_cast<float>(kLeastEdge * levels.roughness / settings_.sensitivity),
            .least_per_peak = static_cast<float>(kLeastSharpness / settings_.sensitivity)};
  }

  steps::MergeRule mergeRule() const {
    return [spacing = scale_.spacing(), neck = kLeastNeck / settings_.splitting](
               const Summit& higher, const Summit& lower, float pass) {
      const auto apart = [&](int axis) {
        return static_cast<double>(higher.at[axis] - lower.at[axis]) * spacing[axis];
      };
      return pass >= lower.height * (1 - neck) || std::hypot(apart(0), apart(1), apart(2)) < kLeastApart;
    };
  }

  Settings settings_;
  Scale scale_;
  std::vector<std::string> notes_;
  std::vector<BlockShape> scratch_;
};

}  // namespace

std::unique_ptr<Plan> planNuclei(const StackInfo& input, const Settings& settings,
                                 std::vector<std::string> notes) {
  return std::make_unique<NucleiPlan>(input, settings, std::move(notes));
}

}  // namespace lamina::nuclei
