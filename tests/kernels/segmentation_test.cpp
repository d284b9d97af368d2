// Labels, distances and the sums of objects.

#include <cmath>
#include <map>

#include "ops/kernels/distance.h"
#include "ops/kernels/objects.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

bool boxHolds(const Box& box, const Size& at) {
  return box.z.contains(at.z) && box.y.contains(at.y) && box.x.contains(at.x);
}

Size neighbourOf(const Size& at, int neighbour) {
  const Size step = stepTo(neighbour);
  return {at.z + step.z, at.y + step.y, at.x + step.x};
}

Volume noiseMask(const Size& size, double foreground, std::uint64_t seed) {
  Volume mask(boxOf(size), SampleType::UInt8);
  mask.sprinkle({255}, foreground, seed);
  return mask;
}

Volume floodedLabels(const Volume& mask, const LabelComponents& kernel) {
  Volume labels(mask.box(), SampleType::UInt32);
  double label = 0;
  std::vector<Size> waiting;
  const auto reach = [&](const Size& at) {
    if (!boxHolds(mask.box(), at) || mask.at(at.z, at.y, at.x) == 0 || labels.at(at.z, at.y, at.x) != 0)
      return;
    if (waiting.empty()) ++label;
    labels.set(at.z, at.y, at.x, label);
    waiting.push_back(at);
  };
  forEachVoxel(mask.box(), [&](Index z, Index y, Index x) {
    reach({z, y, x});
    for (std::size_t next = 0; next < waiting.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows
      for (int neighbour = 0; neighbour < 27; ++neighbour) {
        const auto [dz, dy, dx] = stepTo(neighbour);
        if ((kernel.across_slices || dz == 0) && (kernel.diagonally || dz * dz + dy * dy + dx * dx == 1))
          reach(neighbourOf(waiting[next], neighbour));
      }
    }
    waiting.clear();
  });
  return labels;
}

/// Tries every voxel of each line. Like the kernel, it keeps squares as floats, in units of the finest
/// spacing.
Volume triedDistances(const Volume& mask, const Zyx<double>& spacing) {
  const Box& box = mask.box();
  const double unit = std::min({spacing.z > 0 ? spacing.z : kInfinity, spacing.y, spacing.x});
  Volume squares = tabulate(box, SampleType::Float32,
                            [&](Index z, Index y, Index x) { return mask.at(z, y, x) == 0 ? 0 : kInfinity; });
  for (int axis = 2; axis >= (spacing.z > 0 ? 0 : 1); --axis) {
    const double weight = static_cast<float>(std::pow(spacing[axis] / unit, 2));
    Reals<double> before(squares);
    squares = tabulate(box, SampleType::Float32, [&](Index z, Index y, Index x) {
      const Size own{z, y, x};
      double least = kInfinity;
      Size at = own;
      for (at[axis] = 0; at[axis] < box.size()[axis]; ++at[axis]) {
        const auto away = static_cast<double>(at[axis] - own[axis]);
        least = std::min(least, before.nearest(at) + weight * away * away);
      }
      return least;
    });
  }
  return tabulate(box, SampleType::Float32,
                  [&](Index z, Index y, Index x) { return std::sqrt(squares.at(z, y, x)) * unit; });
}

/// Boxes of `grain` with one of a few labels each, from the whole range, and a few stray voxels.
Volume patchwork(const Size& size, const Size& grain, std::uint64_t seed) {
  const std::vector<double> choices = {0, 0, 0, 1, 2, 33, 70'000, 2147483648.0, 4294967294.0, 4294967295.0};
  const Volume picks = Volume::random(boxOf(size), SampleType::UInt8, seed, {0, 9});
  Volume labels = tabulate(boxOf(size), SampleType::UInt32, [&](Index z, Index y, Index x) {
    return choices.at(static_cast<std::size_t>(picks.at(z / grain.z, y / grain.y, x / grain.x)));
  });
  labels.sprinkle(choices, 0.01, seed);
  return labels;
}

/// For each key, its totals and then its maxima.
using SumsByKey = std::map<std::uint64_t, std::vector<std::uint64_t>>;

template <class Gathered>
SumsByKey sumsByKey(std::vector<Keyed<Gathered>> entries) {
  mergeByKey(entries);
  SumsByKey numbers;
  for (const auto& [key, sums] : entries) {
    numbers[key].assign(std::begin(sums.totals), std::end(sums.totals));
    numbers[key].insert(numbers[key].end(), std::begin(sums.maxima), std::end(sums.maxima));
  }
  return numbers;
}

SumsByKey shapesOf(const Volume& labels, const MeasureShapes& kernel) {
  std::vector<Keyed<MeasureShapes::Shape>> voxels;
  forEachVoxel(labels.box().withZ(kernel.z), [&](Index slice, Index row, Index column) {
    const double label = labels.at(slice, row, column);
    if (label == 0) return;
    std::uint64_t boundary = 0;
    for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
      const Size at = neighbourOf({slice, row, column}, neighbour);
      if (!boxHolds(labels.box(), at) || labels.at(at.z, at.y, at.x) != label)
        boundary += kernel.weights[neighbour];
    }
    const auto z = static_cast<std::uint32_t>(slice);
    const auto y = static_cast<std::uint32_t>(row);
    const auto x = static_cast<std::uint32_t>(column);
    const auto times = [](std::uint64_t one, std::uint64_t other) { return one * other; };
    voxels.push_back({static_cast<std::uint64_t>(label),
                      {{1, z, y, x, times(z, z), times(y, y), times(x, x), times(y, x), times(z, x),
                        times(z, y), boundary},
                       {z, y, x, ~z, ~y, ~x}}});
  });
  return sumsByKey(voxels);
}

SumsByKey intensitiesOf(const Volume& labels, const Volume& grey) {
  std::vector<Keyed<MeasureIntensities::Intensity>> voxels;
  forEachVoxel(labels.box(), [&](Index z, Index y, Index x) {
    const auto label = static_cast<std::uint64_t>(labels.at(z, y, x));
    const auto value = static_cast<float>(grey.at(z, y, x));
    if (label == 0 || std::isnan(value)) return;
    int size_class = 0;
    auto whole = static_cast<std::int64_t>(isFloat(grey.type()) ? 0 : value);
    if (isFloat(grey.type()) && std::isnormal(value)) size_class = (std::ilogb(value) + 127) / 8;
    if (isFloat(grey.type()) && std::isfinite(value))
      whole = std::llround(std::ldexp(double{value}, -MeasureIntensities::exponentOf(size_class)));
    const auto square = static_cast<std::uint64_t>(whole * whole);
    voxels.push_back({label * MeasureIntensities::kClasses + size_class,
                      {{1, static_cast<std::uint64_t>(whole), square >> 31, square % (1U << 31)},
                       {orderedBits(value), ~orderedBits(value)}}});
  });
  return sumsByKey(voxels);
}

class SegmentationKernel : public KernelTest {
 protected:
  void expectRightDistances(const Volume& mask, const Zyx<double>& spacing) const {
    const BlockShape shape{mask.box(), SampleType::Float32};
    const Volume found = written(shape, [&](const Block& output) {
      launch(DistanceTransform{spacing}, {toScatteredBlock(mask)}, {output, poisonedBlock(shape)});
    });
    EXPECT_TRUE(sameVoxels(found, triedDistances(mask, spacing)))
        << describeZyx(mask.box().size()) << ", spacing in z " << spacing.z;
  }

  /// In the slices from `first` on.
  void expectRightSums(const Volume& labels, SampleType grey_type, Index first) const {
    SCOPED_TRACE(describeCase(grey_type, labels.box().size()));
    const Box box = labels.box().withZ({first, labels.box().z.end});
    const Block block = toScatteredBlock(labels);
    std::vector<Keyed<MeasureShapes::Shape>> shapes;
    MeasureShapes kernel{box.z, {}, &shapes};
    for (int i = 0; i < kMiddleNeighbour; ++i) kernel.weights[i] = (1 << 24) - 997 * i * i;
    launch(kernel, {block});
    EXPECT_EQ(sumsByKey(shapes), shapesOf(labels, kernel));

    const Volume grey = awkwardVolume(box, grey_type, 1);
    std::vector<Keyed<MeasureIntensities::Intensity>> intensities;
    launch(MeasureIntensities{&intensities}, {block.withZ(box.z), toBlock(grey)});
    EXPECT_EQ(sumsByKey(intensities), intensitiesOf(labels.crop(box), grey));
  }
};

TEST_P(SegmentationKernel, LabelsNoiseOfEveryDensity) {
  // Objects reach furthest, and are most tangled, at 0.1 with diagonals and at 0.31 without.
  for (const double foreground : {0.1, 0.2, 0.31, 0.5, 0.9}) {
    for (const Size& size : {Size{9, 21, 131}, Size{14, 2, 64}, Size{40, 9, 3}}) {
      const Volume mask = noiseMask(size, foreground, 2);
      for (int kind = 0; kind < 4; ++kind) {
        Census census;
        const LabelComponents kernel{kind % 2 == 0, kind / 2 == 0, &census};
        ASSERT_TRUE(sameVoxels(resultOf(kernel, {mask}, {mask.box(), SampleType::UInt32}),
                               floodedLabels(mask, kernel)))
            << describeZyx(size) << ", foreground " << foreground << ", kind " << kind;
      }
    }
  }
}

TEST_P(SegmentationKernel, ShortDistancesAtOddSizes) {
  const std::array<Zyx<double>, 4> spacings = {
      {{1, 1, 1}, {0.29, 0.26, 0.26}, {0, 0.7, 0.3}, {0.1, 0.37, 0.2}}};
  std::size_t turn = 0;
  for (const Size& size : kOddSizes) {
    if (size.x < 300) expectRightDistances(noiseMask(size, 0.98, 3), spacings.at(turn++ % spacings.size()));
  }
}

TEST_P(SegmentationKernel, LongDistancesAmongShortOnes) {
  // The GPU searches up to 128 voxels along a line, and has another method beyond.
  for (const int axis : {0, 1}) {
    for (const Index gap : {120, 129, 137, 145, 300}) {
      Size size{2, 2, 70};
      size[axis] = gap + 30;
      Volume mask = noiseMask(size, 0.9, 4);
      forEachVoxel(mask.box(), [&](Index z, Index y, Index x) {
        if (Size{z, y, x}[axis] >= 30 && x >= 20) mask.set(z, y, x, 255);
      });
      Zyx<double> spacing{1, 1, 1};
      expectRightDistances(mask, spacing);
      spacing.x = 9.3;
      expectRightDistances(mask, spacing);
    }
  }
  expectRightDistances(noiseMask({150, 150, 2}, 1, 5), {1.5, 1, 1});
}

TEST_P(SegmentationKernel, SumsObjectsAtOddSizes) {
  std::size_t turn = 0;
  for (const Size& size : kOddSizes) {
    const SampleType type = kKernelTypes[turn++ % kKernelTypes.size()];
    expectRightSums(patchwork(size, {2, 3, 7}, turn), type, size.z > 2 ? 1 : 0);
  }
  for (const Size& size : kLongSizes)
    expectRightSums(patchwork(size, {50, 50, 50}, 6), SampleType::UInt16, 0);
}

TEST_P(SegmentationKernel, SumsObjectsThatFillTiles) {
  const Box box = boxOf({35, 65, 66});
  expectRightSums(patchwork(box.size(), {20, 31, 32}, 7), SampleType::Float32, 1);
  expectRightSums(Volume::constant(box, SampleType::UInt32, 5), SampleType::UInt16, 0);
}

TEST_P(SegmentationKernel, SumsMoreObjectsThanTheTableHolds) {
  for (const Size& size : {Size{3, 37, 70}, Size{2, 2, 300}}) {
    const Volume labels = tabulate(boxOf(size), SampleType::UInt32, [&](Index z, Index y, Index x) {
      return (z / 2 * 100 + (y + 1) / 2) * 1000 + (x + y) / 2;
    });
    expectRightSums(labels, SampleType::Int16, 0);
  }
}

LAMINA_ON_EACH_BACKEND(SegmentationKernel);

}  // namespace
}  // namespace lamina::testing
