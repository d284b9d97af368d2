#include "cpu/simd/exchange.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/exchange.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

template <class Key>
HWY_INLINE void exchangeKeys(std::span<const Exchange> exchanges, std::byte* memory, Index place_bytes) {
  constexpr hn::ScalableTag<Key> kKeys;
  constexpr Index kVectorBytes = hn::MaxLanes(kKeys) * sizeof(Key);
  for (const Exchange exchange : exchanges) {
    for (std::byte* step = memory; step < memory + place_bytes; step += kExchangeStepBytes) {
      for (Index offset = 0; offset < kExchangeStepBytes; offset += kVectorBytes) {
        const auto first = hn::LoadU(kKeys, reinterpret_cast<Key*>(step + offset + exchange.first));
        const auto second = hn::LoadU(kKeys, reinterpret_cast<Key*>(step + offset + exchange.second));
        hn::StoreU(hn::Min(first, second), kKeys, reinterpret_cast<Key*>(step + offset + exchange.lesser));
        hn::StoreU(hn::Max(first, second), kKeys, reinterpret_cast<Key*>(step + offset + exchange.greater));
      }
    }
  }
}

}  // namespace

void exchangeAll(std::span<const Exchange> exchanges, std::byte* memory, Index place_bytes, int key_bytes) {
  if (key_bytes == 1) return exchangeKeys<std::uint8_t>(exchanges, memory, place_bytes);
  if (key_bytes == 2) return exchangeKeys<std::uint16_t>(exchanges, memory, place_bytes);
  exchangeKeys<std::uint32_t>(exchanges, memory, place_bytes);
}

}  // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(exchangeAll);

void runExchanges(std::span<const Exchange> exchanges, std::byte* memory, Index place_bytes, int key_bytes) {
  HWY_DYNAMIC_DISPATCH(exchangeAll)(exchanges, memory, place_bytes, key_bytes);
}

}  // namespace lamina::cpu
#endif
