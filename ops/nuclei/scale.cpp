#include "ops/nuclei/scale.h"

#include <cmath>
#include <numbers>

#include "ops/kernels/extreme.h"
#include "ops/steps/gaussian_filter.h"

namespace lamina::nuclei {
namespace {

/// A blur goes this many slices at a time, which keeps its scratch small.
constexpr Index kSlicesPerBlur = 32;

}  // namespace

std::vector<int> Scale::axes() const {
  std::vector<int> axes = {0, 1, 2};
  std::erase_if(axes, [this](int axis) { return diameter_[axis] == 0; });
  return axes;
}

Zyx<double> Scale::spacing() const {
  Zyx<double> spacing{0, 1, 1};
  for (const int axis : axes()) spacing[axis] = 1 / diameter_[axis];
  return spacing;
}

double Scale::voxelsOfBall(double width) const {
  double voxels = std::array{1.0, 1.0, std::numbers::pi / 4, std::numbers::pi / 6}.at(axes().size());
  for (const int axis : axes())
    voxels *= std::clamp(width * diameter_[axis], 1.0, static_cast<double>(shape_.size()[axis]));
  return voxels;
}

Block Scale::blurred(Workspace& work, const Block& image, double sigma) const {
  const Convolve filter =
      steps::gaussianFilter({sigma * diameter_.z, sigma * diameter_.y, sigma * diameter_.x}, shape_);
  Block result = work.scratch({image.box, SampleType::Float32});
  for (Index z = 0; z < shape_.z; z += kSlicesPerBlur)
    work.run(filter, {image}, {result.withZ(Range{z, z + kSlicesPerBlur}.within(image.box.z))});
  return result;
}

std::vector<BlockShape> Scale::blurScratch() const {
  const BlockShape part{shape_.volume(0, 0).withZ({0, std::min(shape_.z, kSlicesPerBlur)}),
                        SampleType::Float32};
  return {part, part};
}

Block Scale::maximum(Workspace& work, Block image, double radius) const {
  return extremes(work, std::move(image), radius, true);
}

Block Scale::opened(Workspace& work, Block image, double radius) const {
  return extremes(work, extremes(work, std::move(image), radius, false), radius, true);
}

Block Scale::extremes(Workspace& work, Block image, double radius, bool greatest) const {
  Zyx<Index> pixels;
  for (const int axis : axes())
    pixels[axis] = std::min<Index>(std::lround(radius * diameter_[axis]), shape_.size()[axis] - 1);
  for (const Extreme& pass : Extreme::passesOverBox(pixels, greatest)) {
    Block next = work.scratch({image.box, image.type});
    work.run(pass, {image}, {next});
    image = std::move(next);
  }
  return image;
}

}  // namespace lamina::nuclei
