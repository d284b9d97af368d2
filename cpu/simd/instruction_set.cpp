#include "cpu/simd/instruction_set.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/simd/instruction_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

namespace lamina::cpu::HWY_NAMESPACE {

int targetVectorBytes() {
  return HWY_LANES(std::uint8_t);
}

}  // namespace lamina::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace lamina::cpu {

HWY_EXPORT(targetVectorBytes);

int vectorBytes() {
  return HWY_DYNAMIC_DISPATCH(targetVectorBytes)();
}

}  // namespace lamina::cpu
#endif
