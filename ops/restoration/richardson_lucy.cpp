#include "ops/restoration/richardson_lucy.h"

#include "core/error.h"
#include "ops/kernels/fourier.h"
#include "ops/kernels/grid.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/richardson_lucy.h"

namespace lamina::steps {
namespace {

Block partOf(const Block& block, const Box& box) {
  return block.withZ(box.z).withY(box.y).withX(box.x);
}

WeightedSums sumLight(Workspace& work, const Block& block) {
  WeightedSums sums;
  SumWeighted kernel{.sums = &sums, .floor = 0};
  for (int axis = 0; axis < 3; ++axis) kernel.weights[axis].assign(block.box.size()[axis], 1);
  work.run(kernel, {block}, {});
  return sums;
}

/// 0 in place of what a float cannot hold.
float reciprocalOf(double value) {
  return value >= std::numeric_limits<float>::min() ? static_cast<float>(1 / value) : 0;
}

/// Fills `margin` of the grid from the image at the grid's origin. The first half of what lies beyond the
/// image repeats its last voxel, and the second half, which wraps around, its first.
void repeatEdgesInto(Workspace& work, const Block& grid, const Box& image, const Box& margin) {
  if (margin.voxels() == 0) return;
  Reindex kernel;
  for (int axis = 0; axis < 3; ++axis) {
    const Index length = image.size()[axis];
    const Index padded = grid.box.size()[axis];
    const Index first = margin.origin()[axis] - image.origin()[axis];
    for (Index i = first; i < first + margin.size()[axis]; ++i) {
      kernel.sources[axis].push_back(2 * i < length + padded ? std::min(i, length - 1) : 0);
    }
  }
  work.run(kernel, {partOf(grid, image)}, {partOf(grid, margin)});
}

}  // namespace

Zyx<Index> RichardsonLucy::Settings::gridSize() const {
  return fastGridSize({size.z + 2 * reach.z, size.y + 2 * reach.y, size.x + 2 * reach.x});
}

std::vector<BlockShape> RichardsonLucy::Settings::scratch() const {
  std::vector<BlockShape> shapes = fourierScratch(gridSize());
  shapes.insert(shapes.end(), accelerated ? 4 : 3, gridStorage(gridSize()));
  return shapes;
}

RichardsonLucy::RichardsonLucy(Workspace& work, const Settings& settings, const Block& psf,
                               const Zyx<Index>& middle)
    : work_(work), settings_(settings), transfer_function_(work.scratch(gridStorage(settings.gridSize()))) {
  const Block grid = newGrid({});
  // The middle goes to the grid's first voxel, and what comes before it wraps around.
  Reindex centring;
  for (int axis = 0; axis < 3; ++axis) {
    const Index padded = grid.box.size()[axis];
    centring.sources[axis].assign(padded, Reindex::kNowhere);
    for (Index offset = -settings.reach[axis]; offset <= settings.reach[axis]; ++offset) {
      const Index source = middle[axis] - psf.box.origin()[axis] + offset;
      if (source < psf.box.size()[axis]) centring.sources[axis][(offset + padded) % padded] = source;
    }
  }
  work.run(centring, {psf}, {grid});
  const float scale = reciprocalOf(sumLight(work, grid).values);
  if (scale == 0) {
    throw Error(
        "The PSF has no value above 0 around its middle. Give psf= the picture of a bead, centred on it.");
  }
  work.run(Rectify{scale}, {grid}, {grid});
  work.run(FourierTransform{}, {grid}, {transfer_function_});
}

void RichardsonLucy::restore(const Block& image, const Block& output,
                             const std::function<void(double)>& report) {
  const Box& box = image.box;
  const Block estimate = newGrid(box);
  Block ratio = newGrid(box);
  Block before = settings_.accelerated ? newGrid(box) : Block{};
  const auto combine = [&](const Kernel& kernel, const Block& first, const Block& second,
                           const Block& result) {
    work_.run(kernel, {partOf(first, box), partOf(second, box)}, {partOf(result, box)});
  };

  // A flat estimate stays flat when it is blurred, so the first iteration needs only its second half.
  const Block start = partOf(estimate, box);
  work_.run(Convert{}, {image}, {start});
  const WeightedSums light = sumLight(work_, start);
  const float scale = reciprocalOf(light.rootMeanSquare());
  work_.run(Rectify{scale, static_cast<float>(light.mean() * scale)}, {start}, {start});
  blur(estimate, box, estimate, true);

  for (int done = 1; done < settings_.iterations; ++done) {
    report(static_cast<double>(done) / settings_.iterations);
    blur(estimate, box, ratio, false);
    combine(DivideImage{scale}, ratio, image, ratio);
    blur(ratio, box, ratio, true);
    if (settings_.accelerated && done + 1 < settings_.iterations) {
      combine(CorrectEstimate{}, estimate, ratio, ratio);
      combine(Extrapolate{done / (done + 3.0F)}, ratio, done == 1 ? estimate : before, estimate);
      std::swap(ratio, before);
    } else {
      combine(CorrectEstimate{}, estimate, ratio, estimate);
    }
  }
  work_.run(Rectify{static_cast<float>(light.rootMeanSquare())}, {partOf(estimate, output.box)}, {output});
}

Block RichardsonLucy::newGrid(const Box& place) const {
  return gridIn(work_.scratch(gridStorage(settings_.gridSize())), settings_.gridSize(), place);
}

void RichardsonLucy::blur(const Block& grid, const Box& image, const Block& result, bool mirrored_psf) const {
  const Box& all = grid.box;
  const Index aligned_end = image.x.end - image.x.end % kColumnAlignment;
  repeatEdgesInto(work_, grid, image, {all.t, all.c, image.z, image.y, {aligned_end, all.x.end}});
  repeatEdgesInto(work_, grid, image, {all.t, all.c, image.z, {image.y.end, all.y.end}, all.x});
  repeatEdgesInto(work_, grid, image, all.withZ({image.z.end, all.z.end}));
  work_.run(FourierFilter{mirrored_psf}, {grid, transfer_function_}, {result});
}

}  // namespace lamina::steps
