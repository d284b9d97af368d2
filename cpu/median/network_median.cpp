// The network is interpreted, so one small loop serves every footprint. Each exchange works on several
// vectors, and the stores to the first-level cache bound it.

#include "cpu/median/network_median.h"

#include "cpu/host_memory.h"
#include "cpu/median/keys.h"
#include "cpu/simd/instruction_set.h"

namespace lamina::cpu {
namespace {

/// What the lines and slots should fit in: most of a first-level cache.
constexpr Index kWorkingBytes = 24 << 10;

/// More rows share more of the sorting, up to about the footprint's height.
Index rowsPerRun(Index radius, Index output_rows) {
  const auto height = static_cast<std::uint64_t>(2 * radius + 1);
  return std::min<Index>(std::min<Index>(std::bit_ceil(height), 32), output_rows);
}

/// Puts the keys of `wanted` columns of a row that holds the columns `held`. Edges repeat.
template <class T>
void loadKeys(const T* row, Range held, Range wanted, KeyOf<T>* keys) {
  const Range inside = wanted.within(held);
  const T* samples = row + (inside.begin - held.begin);
  KeyOf<T>* middle = keys + (inside.begin - wanted.begin);
  const Index count = inside.size();
  for (Index i = 0; i < count; ++i) middle[i] = toKey(samples[i]);
  std::fill(keys, middle, toKey(samples[0]));
  std::fill(middle + count, keys + wanted.size(), toKey(samples[count - 1]));
}

}  // namespace

NetworkMedian::NetworkMedian(const Footprint& footprint, SampleType type, const Zyx<Index>& size)
    : radius_(footprint.radius), type_(type), rows_(rowsPerRun(radius_.y, size.y)) {
  MedianNetwork network = buildMedianNetwork(footprint, static_cast<int>(rows_));
  const Index key_bytes = sampleBytes(type);
  const Index lines = (2 * radius_.z + 1) * (rows_ + 2 * radius_.y);
  const Index steps = std::bit_floor(
      static_cast<std::uint64_t>(kWorkingBytes / kExchangeStepBytes / (lines + network.slots)));
  place_bytes_ =
      kExchangeStepBytes * std::clamp<Index>(steps, 1, divideUp(size.x * key_bytes, kExchangeStepBytes));
  line_bytes_ = roundUp(place_bytes_ + 2 * radius_.x * key_bytes, kCacheLineBytes);
  memory_bytes_ = lines * line_bytes_ + network.slots * place_bytes_;

  const auto locate = [&](std::uint32_t& place) {
    const Index slot = place - std::ssize(network.taps);
    if (slot >= 0) {
      place = lines * line_bytes_ + slot * place_bytes_;
    } else {
      const Zyx<int>& tap = network.taps[place];
      place = lineOffsetBytes(tap.z, tap.y) + (radius_.x + tap.x) * key_bytes;
    }
  };
  exchanges_ = std::move(network.exchanges);
  for (auto& [first, second, lesser, greater] : exchanges_) {
    for (std::uint32_t* place : {&first, &second, &lesser, &greater}) locate(*place);
  }
  medians_ = std::move(network.medians);
  std::ranges::for_each(medians_, locate);
}

Index NetworkMedian::lineOffsetBytes(Index dz, Index dy) const {
  return ((radius_.z + dz) * (rows_ + 2 * radius_.y) + radius_.y + dy) * line_bytes_;
}

template <class T>
void NetworkMedian::filterAs(const Block& input, const Block& output, const Box& tile) const {
  const HostBuffer buffer(memory_bytes_);
  std::byte* memory = buffer.data();
  const auto keysAt = [memory](Index offset_bytes) {
    return reinterpret_cast<KeyOf<T>*>(memory + offset_bytes);
  };
  const StackView<T> in = input.hostView<T>();
  const StackView<T> out = output.hostView<T>();

  const auto filterRun = [&](Index z, Index y, Index x) {
    const Range reached = Range{x, x + columns()}.grown(radius_.x);
    for (Index dz = -radius_.z; dz <= radius_.z; ++dz) {
      for (Index dy = -radius_.y; dy < rows_ + radius_.y; ++dy) {
        loadKeys(in.nearestRow(z + dz, y + dy), in.box.x, reached, keysAt(lineOffsetBytes(dz, dy)));
      }
    }
    runExchanges(exchanges_, memory, place_bytes_, sizeof(T));
    const Index count = std::min(columns(), tile.x.end - x);
    for (Index row = 0; row < std::min(rows_, tile.y.end - y); ++row) {
      const KeyOf<T>* keys = keysAt(medians_[row]);
      std::transform(keys, keys + count, &out.at(z, y + row, x),
                     [](KeyOf<T> key) { return fromKey<T>(key); });
    }
  };
  vectorised([&] {
    for (Index z = tile.z.begin; z < tile.z.end; ++z) {
      for (Index y = tile.y.begin; y < tile.y.end; y += rows_) {
        for (Index x = tile.x.begin; x < tile.x.end; x += columns()) filterRun(z, y, x);
      }
    }
  });
}

void NetworkMedian::filter(const Block& input, const Block& output, const Box& tile) const {
  visitKernelType(type_, [&]<class T>(T) { filterAs<T>(input, output, tile); });
}

}  // namespace lamina::cpu
