#include <random>

#include "ops/kernels/fourier.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

class FourierKernel : public KernelTest {
 protected:
  Block toGrid(const Volume& volume) const {
    Block grid = gridIn(pool().allocate(gridStorage(volume.box().size())), volume.box().size());
    upload(backend(), volume, grid);
    return grid;
  }

  /// The filter is a few voxels at random places, so every frequency counts and the plain sum is short.
  void expectRightFiltering(const Size& size, bool correlate) const {
    const Volume input = Volume::random(boxOf(size), SampleType::Float32, 1, {-1, 1});
    Volume filter = Volume::constant(boxOf(size), SampleType::Float32, 0);
    std::minstd_rand random(2);
    std::vector<Size> taps(3);
    for (Size& tap : taps) {
      for (int axis = 0; axis < 3; ++axis) tap[axis] = static_cast<Index>(random()) % size[axis];
      filter.set(tap.z, tap.y, tap.x, filter.at(tap.z, tap.y, tap.x) + 1);
    }

    const Block filter_grid = toGrid(filter);
    const Block spectrum = pool().allocate(gridStorage(size));
    backend().run(FourierTransform{}, {{&filter_grid, 1}, {&spectrum, 1}, pool(), Job{}});
    const std::array inputs = {toGrid(input), spectrum};
    backend().run(FourierFilter{correlate}, {inputs, {inputs.data(), 1}, pool(), Job{}});

    const Volume found = toVolume(inputs[0]);
    const Index sign = correlate ? 1 : -1;
    double worst = 0;
    forEachVoxel(input.box(), [&](Index z, Index y, Index x) {
      double error = found.at(z, y, x);
      for (const Size& tap : taps) {
        error -= input.at((z + sign * tap.z + size.z) % size.z, (y + sign * tap.y + size.y) % size.y,
                          (x + sign * tap.x + size.x) % size.x);
      }
      worst = std::isnan(error) ? kInfinity : std::max(worst, std::abs(error));
    });
    EXPECT_LT(worst, 1e-5) << describeZyx(size);
  }
};

TEST_P(FourierKernel, FiltersAtEveryShortLength) {
  for (Index length = 1; length <= 64; length = fastGridSize({length + 1, 1, 1}).z) {
    expectRightFiltering({length, 2, 32}, false);
    expectRightFiltering({1, length, 32}, true);
  }
}

TEST_P(FourierKernel, FiltersAlongLongAxes) {
  for (const Size& size :
       {Size{3, 5, 480}, Size{2, 6, 4096}, Size{2, 675, 96}, Size{1250, 1, 32}, Size{9, 30, 160}})
    expectRightFiltering(size, false);
}

LAMINA_ON_EACH_BACKEND(FourierKernel);

}  // namespace
}  // namespace lamina::testing
