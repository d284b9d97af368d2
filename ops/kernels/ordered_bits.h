#pragma once

#include <bit>
#include <cstdint>

#include "core/host_device.h"

namespace lamina {

/// An integer that is in the same order as the float. -0 comes before 0.
LAMINA_HD std::uint32_t orderedBits(float value) {
  const auto bits = std::bit_cast<std::uint32_t>(value);
  return bits >> 31 != 0 ? ~bits : bits | 0x80000000U;
}

LAMINA_HD float fromOrderedBits(std::uint32_t bits) {
  return std::bit_cast<float>(bits >> 31 != 0 ? bits & 0x7FFFFFFFU : ~bits);
}

}  // namespace lamina
