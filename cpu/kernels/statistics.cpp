// Each tile gathers numbers of its own, which are added to the result under a lock.

#include <cmath>
#include <mutex>

#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"
#include "ops/kernels/statistics.h"

namespace lamina::cpu {
namespace {

/// Tiles are large, since each has numbers to clear and to add up, but every thread gets one.
void forEachShare(const Launch& launch, ThreadPool& threads, const std::function<void(const Box&)>& body) {
  const Box& box = launch.inputs[0].box;
  const Index voxels = std::clamp(divideUp(box.voxels(), threads.size()), Index{1} << 16, Index{1} << 22);
  forEachTile(threads, launch.job, box, tileOfAbout(voxels, box), body);
}

/// The counts of one tile. Neighbours go to different copies of a count, so that in a run of equal values an
/// increment does not wait for the one before.
template <int kCopies>
class Tally {
 public:
  explicit Tally(std::size_t bins) : counts_(bins * kCopies) {}

  template <class BinAt>
  void add(Index voxels, BinAt bin_at) {
    std::uint32_t* counts = counts_.data();
    Index i = 0;
    for (; i + kCopies <= voxels; i += kCopies) {
      for (int copy = 0; copy < kCopies; ++copy) ++counts[Index{bin_at(i + copy)} * kCopies + copy];
    }
    for (; i < voxels; ++i) ++counts[Index{bin_at(i)} * kCopies];
  }

  /// Adds as many counts as `totals` has, from bin `first` on.
  void addTo(std::span<std::uint64_t> totals, std::size_t first, std::mutex& mutex) const {
    const std::scoped_lock lock(mutex);
    for (std::size_t i = 0; i < totals.size() * kCopies; ++i)
      totals[i / kCopies] += counts_[first * kCopies + i];
  }

 private:
  std::vector<std::uint32_t> counts_;
};

template <class T>
void countValues(std::span<std::uint64_t> counts, const Launch& launch, ThreadPool& threads) {
  constexpr std::size_t kValues = std::size_t{1} << 8 * sizeof(T);
  std::mutex mutex;
  forEachShare(launch, threads, [&](const Box& tile) {
    Tally<sizeof(T) == 1 ? 4 : 2> tally(kValues);
    forEachStrip(tile, [&](const Strip& strip) {
      tally.add(strip.voxels, [values = strip.in<T>(launch.inputs[0])](Index i) {
        return values[i] - std::numeric_limits<T>::lowest();
      });
    });
    tally.addTo(counts.first(kValues), 0, mutex);
  });
}

}  // namespace

void run(const FindRange& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  std::mutex mutex;
  forEachShare(launch, threads, [&](const Box& tile) {
    // One for each place in a strip: the compiler does not vectorise a reduction of floats.
    StripValues lows;
    StripValues highs;
    lows.fill(HUGE_VAL);
    highs.fill(-HUGE_VAL);
    forEachStrip(tile, [&](const Strip& strip) {
      StripValues values;
      widen(strip.in(input), input.type, strip.voxels, values.data());
      vectorised([count = strip.voxels, real = values.data(), low = lows.data(), high = highs.data()] {
        for (Index i = 0; i < count; ++i) {
          // Zero for a finite value and otherwise NaN, which loses every comparison. The sum also makes -0
          // into 0.
          const double value = real[i] + (real[i] - real[i]);  // NOLINT(misc-redundant-expression)
          low[i] = value < low[i] ? value : low[i];
          high[i] = value > high[i] ? value : high[i];
        }
      });
    });
    const std::scoped_lock lock(mutex);
    kernel.range->low = std::min(kernel.range->low, std::ranges::min(lows));
    kernel.range->high = std::max(kernel.range->high, std::ranges::max(highs));
  });
}

void run(const CountValues& kernel, const Launch& launch, ThreadPool& threads) {
  visitType(launch.inputs[0].type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
      countValues<T>(kernel.counts, launch, threads);
    } else {
      throw std::logic_error("Only integers of up to 16 bits are counted by value");
    }
  });
}

void run(const CountBins& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  std::mutex mutex;
  forEachShare(launch, threads, [&](const Box& tile) {
    // The first count is of the values that are in no bin.
    Tally<4> tally(kernel.bins.count + 1);
    forEachStrip(tile, [&](const Strip& strip) {
      StripValues values;
      std::array<int, Strip::kMostVoxels> found;
      widen(strip.in(input), input.type, strip.voxels, values.data());
      vectorised([bins = kernel.bins, count = strip.voxels, real = values.data(), bin = found.data()] {
        for (Index i = 0; i < count; ++i) bin[i] = bins.find(real[i]);
      });
      tally.add(strip.voxels, [&found](Index i) { return found[i] + 1; });
    });
    tally.addTo(kernel.counts.first(kernel.bins.count), 1, mutex);
  });
}

}  // namespace lamina::cpu
