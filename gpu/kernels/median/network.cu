// Medians of small footprints by the selection networks that write_networks.cpp generates. A block copies a
// tile to shared memory as keys, and a thread takes one word of each of a few rows, which share most of their
// sorting. Bound by arithmetic, at about 50 comparisons per voxel for 5 x 5 and 110 for 7 x 7.
#include <tuple>

#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/median/methods.h"
#include "gpu/kernels/median/search.cuh"

namespace lamina::gpu {
namespace {

template <class Word>
__device__ __forceinline__ void exchange(Word first, Word second, Word& lesser, Word& greater) {
  lesser = least(first, second);
  if constexpr (kPacksComparisons || std::is_same_v<Word, float>) {
    greater = greatest(first, second);
  } else {
    greater = first ^ second ^ lesser;
  }
}

/// The compiler cannot know these, so it has to multiply by them.
__constant__ int kPlusOne = 1;
__constant__ int kMinusOne = -1;

/// What the lesser value leaves of the two is the greater. That is work for the multiplier, which is
/// otherwise idle.
template <class Word>
__device__ __forceinline__ void exchangeBySum(Word first, Word second, Word& lesser, Word& greater) {
  const unsigned sum = std::bit_cast<unsigned>(first) * kPlusOne + std::bit_cast<unsigned>(second);
  lesser = least(first, second);
  greater = std::bit_cast<Word>(std::bit_cast<unsigned>(lesser) * kMinusOne + sum);
}

#include "median_networks.cuh"

constexpr int kThreadsAcross = 64;
constexpr int kThreadsDown = 2;

/// The keys that a block reads, with a margin of one vector to the left and the right.
template <class Network, class Word>
struct KeyTile {
  static constexpr int kLanes = kLanesInWord<Word>;
  static constexpr int kSlices = 2 * Network::kRadiusZ + 1;
  static constexpr int kHeight = kThreadsDown * Network::kRows + 2 * Network::kRadiusY;
  static constexpr int kVectors = kThreadsAcross / kWordsInVector<Word> + 2;
  static constexpr int kPitch = kVectors * kWordsInVector<Word>;

  KeyVector<Word> vectors[kSlices * kHeight * kVectors];

  /// `corner` is the block's first output. Says whether this thread met NaN.
  template <class T>
  __device__ bool load(const LocalView<const T>& input, const Zyx<int>& corner) {
    bool met_nan = false;
#pragma unroll 3
    for (int i = threadIdx.y * kThreadsAcross + threadIdx.x; i < kSlices * kHeight * kVectors;
         i += kThreadsAcross * kThreadsDown) {
      const auto values =
          input.template nearestVector<kVectorWidth>(corner.z + i / (kHeight * kVectors) - Network::kRadiusZ,
                                                     corner.y + i / kVectors % kHeight - Network::kRadiusY,
                                                     corner.x + (i % kVectors - 1) * kVectorWidth);
#pragma unroll
      for (const T value : values.lanes) met_nan |= value != value;
      vectors[i] = packKeys(values);
    }
    return met_nan;
  }

  /// What a network reads.
  struct Taps {
    const Word* centre;

    template <int kDz, int kDy, int kDx>
    __device__ __forceinline__ Word at() const {
      constexpr int kLane = kDx & (kLanes - 1);
      const Word* word = centre + (kDz * kHeight + kDy) * kPitch + (kDx - kLane) / kLanes;
      return shiftedLeft<kLane>(word[0], word[1]);
    }
  };

  __device__ Taps taps() const {
    const int row = Network::kRadiusZ * kHeight + Network::kRadiusY + threadIdx.y * Network::kRows;
    return {vectors[row * kVectors + 1].lanes + threadIdx.x};
  }
};

/// The integer types share one copy of a network, so they are told apart here and not when it is compiled.
template <class Word, class Function>
__device__ __forceinline__ void withTypeOfWord(SampleType type, const Function& function) {
  if constexpr (std::is_same_v<Word, float>) {
    function(float{});
  } else if (type == SampleType::UInt8) {
    function(std::uint8_t{});
  } else if (type == SampleType::UInt16) {
    function(std::uint16_t{});
  } else {
    function(std::int16_t{});
  }
}

template <class T>
__device__ __forceinline__ void storeWord(T* first, WordOf<T> word) {
  if constexpr (std::is_same_v<T, float>) {
    *first = word;
  } else {
    storeVector(first, Vector<T, 2>{valueOfKey<T>(word & 0xFFFF), valueOfKey<T>(word >> 16)});
  }
}

template <class Network, class Word>
__global__ void __launch_bounds__(kThreadsAcross* kThreadsDown)
    medianByNetwork(GridPart grid, SampleType type, LocalView<const std::byte> input,
                    LocalView<std::byte> output, Runs footprint) {
  constexpr int kLanes = kLanesInWord<Word>;
  __shared__ KeyTile<Network, Word> tile;
  const Zyx<int> corner{grid.block().z, grid.block().y * kThreadsDown * Network::kRows,
                        grid.block().x * kThreadsAcross * kLanes};
  bool met_nan = false;
  withTypeOfWord<Word>(type, [&]<class T>(T) { met_nan = tile.load(input.as<const T>(), corner); });
  met_nan = __syncthreads_or(met_nan);

  const int z = corner.z;
  const int y = grid.thread().y * Network::kRows;
  const int x = grid.thread().x * kLanes;
  if (!output.holds(z, y, x)) return;
  Word medians[Network::kRows];
  Network::select(tile.taps(), medians);
  withTypeOfWord<Word>(type, [&]<class T>(T) {
    const LocalView<T> voxels = output.as<T>();
    T* top = voxels.top(z, x);
#pragma unroll
    for (int row = 0; row < Network::kRows; ++row) {
      if (y + row <= output.last.y) storeWord(voxels.down(top, y + row), medians[row]);
    }
  });

  if constexpr (std::is_same_v<Word, float>) {
    if (!met_nan) return;
#pragma unroll 1
    for (int row = y; row < y + Network::kRows && row <= output.last.y; ++row)
      *output.as<float>().at(z, row, x) = searchMedian(input.as<const float>(), footprint, z, row, x);
  }
}

template <class Network>
bool tryNetwork(Queue& queue, const Footprint& footprint, const Launch& launch) {
  if (footprint.runs != Network::runs()) return false;
  queue.inBursts(
      launch.outputs[0], 4 * Network::kExchanges / Network::kRows, launch.job, [&](const Block& output) {
        const bool floats = isFloat(output.type);
        launchKernel(queue.stream(),
                     Grid::covering(output.box.size(), {kThreadsAcross, kThreadsDown},
                                    {1, Network::kRows, floats ? 1 : 2}),
                     floats ? medianByNetwork<Network, float> : medianByNetwork<Network, unsigned>,
                     output.type, LocalView(queue.view<const std::byte>(launch.inputs[0]), output.box),
                     LocalView(queue.view<std::byte>(output)), Runs(queue, footprint));
      });
  return true;
}

}  // namespace

bool tryMedianNetwork(Queue& queue, const Footprint& footprint, const Launch& launch) {
  return std::apply(
      [&]<class... Network>(Network...) { return (tryNetwork<Network>(queue, footprint, launch) || ...); },
      Networks{});
}

}  // namespace lamina::gpu
