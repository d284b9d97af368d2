#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ops/kernels/median_network.h"

namespace lamina::cpu {

inline constexpr Index kExchangeStepBytes = 128;

/// Runs the exchanges in order. A place is an offset in bytes from `memory`, and holds `place_bytes` of
/// unsigned keys of 1, 2 or 4 bytes, each of which goes through the network by itself. `place_bytes` is a
/// multiple of kExchangeStepBytes.
void runExchanges(std::span<const Exchange> exchanges, std::byte* memory, Index place_bytes, int key_bytes);

}  // namespace lamina::cpu
