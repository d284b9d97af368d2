// Medians of small footprints by the selection networks that write_networks.cpp generates. A block copies a
// tile to shared memory as keys, and a thread takes one word of each of a few rows, which share most of their
// sorting. Bound by integer arithmetic, at about 22 exchanges per voxel for 5 x 5, 48 for 7 x 7 and 260 for
// 15 x 15, and twice that for floats.
#include <tuple>

#include "gpu/kernels/launch.cuh"
#include "gpu/kernels/median/methods.h"
#include "gpu/kernels/median/search.cuh"

namespace lamina::gpu {
namespace {

template <class Word>
__device__ __forceinline__ void exchange(Word first, Word second, Word& lesser, Word& greater) {
  lesser = least(first, second);
  greater = greatest(first, second);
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
      KeyVector<Word> keys;
      if constexpr (std::is_same_v<Word, float>) {
#pragma unroll
        for (int lane = 0; lane < kVectorWidth; ++lane) keys.lanes[lane] = values.lanes[lane];
      } else {
        keys = packKeys(values);
      }
      vectors[i] = keys;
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

/// Two integers share a word where the card compares them at once. Elsewhere each is a float.
template <class Word, class T>
constexpr bool kIsWordFor = std::is_same_v<Word, std::conditional_t<kPacksComparisons, WordOf<T>, float>>;

/// Types share one copy of a network, so they are told apart here and not when it is compiled.
template <class Word, class Function>
__device__ __forceinline__ void withTypeOfWord(SampleType type, const Function& function) {
  if constexpr (kIsWordFor<Word, std::uint8_t>) {
    if (type == SampleType::UInt8) return function(std::uint8_t{});
    if (type == SampleType::UInt16) return function(std::uint16_t{});
    if (type == SampleType::Int16) return function(std::int16_t{});
  }
  if constexpr (kIsWordFor<Word, float>) function(float{});
}

template <class T>
__device__ __forceinline__ void storeWord(T* first, float word) {
  *first = narrow<T>(word);
}

template <class T>
__device__ __forceinline__ void storeWord(T* first, unsigned word) {
  storeVector(first, Vector<T, 2>{valueOfKey<T>(word & 0xFFFF), valueOfKey<T>(word >> 16)});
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
  // This kernel is not launched where it serves no type.
  if (kIsWordFor<Word, float> || kIsWordFor<Word, std::uint8_t>) Network::select(tile.taps(), medians);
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

template <class Network, class Word>
void launchNetwork(Queue& queue, const Footprint& footprint, const Launch& launch) {
  queue.inBursts(launch.outputs[0], 4 * Network::kExchanges / Network::kRows, launch.job,
                 [&](const Block& output) {
                   launchKernel(queue.stream(),
                                Grid::covering(output.box.size(), {kThreadsAcross, kThreadsDown},
                                               {1, Network::kRows, kLanesInWord<Word>}),
                                medianByNetwork<Network, Word>, output.type,
                                LocalView(queue.view<const std::byte>(launch.inputs[0]), output.box),
                                LocalView(queue.view<std::byte>(output)), Runs(queue, footprint));
                 });
}

template <class Network>
bool tryNetwork(Queue& queue, const Footprint& footprint, const Launch& launch) {
  // With one voxel to a word, larger networks gain too little on bit planes for the time that they take to
  // compile.
  constexpr bool kServesFloats = Network::kExchanges < 2500;
  if (footprint.runs != Network::runs()) return false;
  if (queue.limits().packs_comparisons && !isFloat(launch.outputs[0].type)) {
    launchNetwork<Network, unsigned>(queue, footprint, launch);
    return true;
  }
  if constexpr (kServesFloats) launchNetwork<Network, float>(queue, footprint, launch);
  return kServesFloats;
}

}  // namespace

bool tryMedianNetwork(Queue& queue, const Footprint& footprint, const Launch& launch) {
  return std::apply(
      [&]<class... Network>(Network...) { return (tryNetwork<Network>(queue, footprint, launch) || ...); },
      Networks{});
}

}  // namespace lamina::gpu
