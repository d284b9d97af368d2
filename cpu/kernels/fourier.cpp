// One axis at a time, 16 lines to a vector. y goes first, so that the lanes are neighbours in a row, and two
// real columns share one complex transform. The half spectrum that remains is stored with y in the lanes, as
// [z][y / 16][x]. A slice goes through y and x while it is in the cache, and a filter multiplies between the
// two transforms along z, so the voxels cross memory three times each way. That and arithmetic bound it
// alike.

#include "ops/kernels/fourier.h"

#include <bit>

#include "core/thread_pool.h"
#include "cpu/fourier/line_transform.h"
#include "cpu/host_memory.h"
#include "cpu/simd/instruction_set.h"
#include "ops/slab_pool.h"

namespace lamina::cpu {
namespace {

using Direction = LineTransform::Direction;

/// The floats of as many bundles as a bundle has floats.
struct alignas(kCacheLineBytes) BundleSquare : std::array<float, kBundleFloats * kBundleFloats> {
  float* row(Index index) { return data() + index * kBundleFloats; }
};

/// Interleaves the halves of a square, which turns the bits of each index by one place.
void riffle(const float* __restrict from, float* __restrict to) {
  constexpr Index kHalf = kBundleFloats * kBundleFloats / 2;
  for (Index i = 0; i < kHalf; ++i) {
    to[2 * i] = from[i];
    to[2 * i + 1] = from[kHalf + i];
  }
}

void transposeSquare(const float* from, float* to) {
  BundleSquare one;
  BundleSquare other;
  riffle(from, one.data());
  riffle(one.data(), other.data());
  riffle(other.data(), one.data());
  riffle(one.data(), other.data());
  riffle(other.data(), to);
}

/// A band is 32 columns of a slice: 16 for the real parts of a line of bundles, and 16 for the imaginary
/// ones. This is its transform along y, which holds those of all the columns.
struct BandSpectrum {
  float* bundles;
  Index length;

  Range frequencies(Index group) const {
    return Range{group * kBundleLanes, (group + 1) * kBundleLanes}.within({0, length / 2 + 1});
  }
  float* at(Index frequency) const { return bundles + frequency * kBundleFloats; }
  float* opposite(Index frequency) const { return at(frequency == 0 ? 0 : length - frequency); }

  /// Writes a bundle of frequencies for each column. Beyond the half they are 0.
  void separate(Index group, float* columns) const {
    const Range some = frequencies(group);
    BundleSquare square;
    if (some.size() < kBundleLanes) square.fill(0);
    for (Index k = 0; k < some.size(); ++k) {
      const float* own = at(some.begin + k);
      const float* mirror = opposite(some.begin + k);
      float* real = square.row(k);
      float* imaginary = square.row(kBundleLanes + k);
      for (Index left = 0, right = kBundleLanes; left < kBundleLanes; ++left, ++right) {
        real[left] = (own[left] + mirror[left]) / 2;
        imaginary[left] = (own[right] - mirror[right]) / 2;
        real[right] = (own[right] + mirror[right]) / 2;
        imaginary[right] = (mirror[left] - own[left]) / 2;
      }
    }
    transposeSquare(square.data(), columns);
  }

  void unite(Index group, const float* columns) const {
    const Range some = frequencies(group);
    BundleSquare square;
    transposeSquare(columns, square.data());
    for (Index k = 0; k < some.size(); ++k) {
      const auto write = [real = square.row(k), imaginary = square.row(kBundleLanes + k)](float* bundle,
                                                                                          float sign) {
        for (Index left = 0, right = kBundleLanes; left < kBundleLanes; ++left, ++right) {
          bundle[left] = real[left] - sign * imaginary[right];
          bundle[right] = real[right] + sign * imaginary[left];
        }
      };
      write(opposite(some.begin + k), -1);
      write(at(some.begin + k), 1);
    }
  }
};

/// Multiplies each bundle by that of a filter, whose parts have factors of their own.
void multiplyBundles(float* __restrict values, const float* __restrict filter, Index bundles,
                     float real_factor, float imaginary_factor) {
  for (Index first = 0; first < bundles * kBundleFloats; first += kBundleFloats) {
    for (Index lane = 0; lane < kBundleLanes; ++lane) {
      const Index left = first + lane;
      const Index right = left + kBundleLanes;
      const float real = filter[left] * real_factor;
      const float imaginary = filter[right] * imaginary_factor;
      const float own = values[left];
      values[left] = own * real - values[right] * imaginary;
      values[right] = own * imaginary + values[right] * real;
    }
  }
}

/// The passes over a grid and its spectrum. None of them scales.
class FourierPasses {
 public:
  FourierPasses(const Zyx<Index>& size, const Block& spectrum, ThreadPool& threads, const Job& job)
      : size_(size),
        groups_(divideUp(size.y / 2 + 1, kBundleLanes)),
        along_{LineTransform(size.z), LineTransform(size.y), LineTransform(size.x)},
        spectrum_(reinterpret_cast<float*>(spectrum.slices.front())),
        threads_(threads),
        job_(job) {}

  void fromSlices(const Block& grid) const {
    threads_.forEach(size_.z, [&](Index z) {
      forEachBand([&](Index x, BandSpectrum band, float* scratch) {
        along_.y.run(Direction::Forward, columnsOf(grid, z, x), {band.bundles}, 1, scratch);
        vectorised([&] {
          for (Index group = 0; group < groups_; ++group) band.separate(group, at(z, group, x));
        });
      });
      alongX(Direction::Forward, z);
    });
  }

  void toSlices(const Block& grid) const {
    threads_.forEach(size_.z, [&](Index z) {
      alongX(Direction::Inverse, z);
      forEachBand([&](Index x, BandSpectrum band, float* scratch) {
        vectorised([&] {
          for (Index group = 0; group < groups_; ++group) band.unite(group, at(z, group, x));
        });
        along_.y.run(Direction::Inverse, {band.bundles}, columnsOf(grid, z, x), 1, scratch);
      });
    });
  }

  /// Transforms along z. With a `filter`, goes on to multiply by that spectrum, and back.
  void alongZ(const float* filter = nullptr, float real_factor = 1, float imaginary_factor = 1) const {
    // Neighbours go together, so that memory is read in stretches, as far as they stay in the cache.
    const Index lines = std::bit_floor<std::uint64_t>(std::clamp<Index>(1024 / size_.z, 1, 16));
    const Index slice_floats = groups_ * size_.x * kBundleFloats;
    forEachLine(groups_ * size_.x / lines, size_.z * lines, [&](Index index, float* room, float* scratch) {
      const Index offset = index * lines * kBundleFloats;
      const BundleLines stored{spectrum_ + offset, slice_floats};
      const BundleLines transformed{room, lines * kBundleFloats};
      along_.z.run(Direction::Forward, stored, filter == nullptr ? stored : transformed, lines, scratch);
      if (filter == nullptr) return;
      vectorised([=, depth = size_.z] {
        for (Index z = 0; z < depth; ++z) {
          multiplyBundles(transformed.at(z), filter + offset + z * slice_floats, lines, real_factor,
                          imaginary_factor);
        }
      });
      along_.z.run(Direction::Inverse, transformed, stored, lines, scratch);
    });
  }

 private:
  float* at(Index z, Index group, Index x) const {
    return spectrum_ + ((z * groups_ + group) * size_.x + x) * kBundleFloats;
  }

  static BundleLines columnsOf(const Block& grid, Index z, Index x) {
    return {grid.hostPlane(grid.box.z.begin + z).row<float>(0) + x, grid.pitch_bytes / Index{sizeof(float)}};
  }

  void alongX(Direction direction, Index z) const {
    forEachLine(groups_, size_.x, [&](Index group, float* /*room*/, float* scratch) {
      along_.x.run(direction, {at(z, group, 0)}, {at(z, group, 0)}, 1, scratch);
    });
  }

  /// Calls `body(index, room, scratch)` for 0 to count - 1, with room for `bundles` and their transform.
  void forEachLine(Index count, Index bundles, const std::function<void(Index, float*, float*)>& body) const {
    const Index per_task = divideUp(4096, bundles);
    threads_.forEach(divideUp(count, per_task), [&](Index task) {
      job_.throwIfStopped();
      const Index floats = bundles * kBundleFloats;
      const HostBuffer memory((1 + LineTransform::kScratchCopies) * floats * Index{sizeof(float)});
      for (Index index = task * per_task; index < std::min(count, (task + 1) * per_task); ++index)
        body(index, memory.data<float>(), memory.data<float>() + floats);
    });
  }

  void forEachBand(const std::function<void(Index x, BandSpectrum band, float* scratch)>& body) const {
    forEachLine(size_.x / kBundleFloats, size_.y, [&](Index index, float* room, float* scratch) {
      body(index * kBundleFloats, {room, size_.y}, scratch);
    });
  }

  Zyx<Index> size_;
  Index groups_;
  Zyx<LineTransform> along_;
  float* spectrum_;
  ThreadPool& threads_;
  const Job& job_;
};

}  // namespace

void run(const FourierTransform& /*kernel*/, const Launch& launch, ThreadPool& threads) {
  const Block& grid = launch.inputs[0];
  const FourierPasses passes(grid.box.size(), launch.outputs[0], threads, launch.job);
  passes.fromSlices(grid);
  passes.alongZ();
}

void run(const FourierFilter& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& grid = launch.inputs[0];
  const Block spectrum = launch.pool.allocate(gridStorage(grid.box.size()));
  const FourierPasses passes(grid.box.size(), spectrum, threads, launch.job);
  const float scale = 1 / static_cast<float>(grid.box.voxels());
  passes.fromSlices(grid);
  passes.alongZ(reinterpret_cast<const float*>(launch.inputs[1].slices.front()), scale,
                kernel.correlate ? -scale : scale);
  passes.toSlices(launch.outputs[0]);
}

}  // namespace lamina::cpu
