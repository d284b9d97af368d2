#pragma once

#include "core/sample_type.h"
#include "cpu/simd/instruction_set.h"

namespace lamina::cpu {

/// vectorised(), if T is a kernel type. The rare types are compiled just once, which keeps the build short.
template <class T, class Loops>
void vectorisedFor(Loops loops) {
  if constexpr (std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> ||
                std::is_same_v<T, std::int16_t> || std::is_same_v<T, float>) {
    vectorised(loops);
  } else {
    loops();
  }
}

}  // namespace lamina::cpu
