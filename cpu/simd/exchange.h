#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "core/box.h"

namespace lamina::cpu {

/// A step of a sorting network: it reads two places, and writes the lesser and the greater value to two. It
/// may write where it has read.
struct Exchange {
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  std::uint32_t lesser = 0;
  std::uint32_t greater = 0;
};

inline constexpr Index kExchangeStepBytes = 128;

/// Runs the exchanges in order. A place is an offset in bytes from `memory`, and holds `place_bytes` of
/// unsigned keys of 1, 2 or 4 bytes, each of which goes through the network by itself. `place_bytes` is a
/// multiple of kExchangeStepBytes.
void runExchanges(std::span<const Exchange> exchanges, std::byte* memory, Index place_bytes, int key_bytes);

}  // namespace lamina::cpu
