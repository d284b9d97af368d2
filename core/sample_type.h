#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/host_device.h"

namespace lamina {

enum class SampleType : std::uint8_t {
  UInt8,
  Int8,
  UInt16,
  Int16,
  UInt32,
  Int32,
  UInt64,
  Int64,
  Float16,
  Float32,
  Float64
};

inline constexpr std::array kSampleTypes = {SampleType::UInt8,   SampleType::Int8,   SampleType::UInt16,
                                            SampleType::Int16,   SampleType::UInt32, SampleType::Int32,
                                            SampleType::UInt64,  SampleType::Int64,  SampleType::Float16,
                                            SampleType::Float32, SampleType::Float64};

/// An IEEE 16-bit float. It is stored and read, never computed with.
struct Half {
  std::uint16_t bits;

  LAMINA_HD explicit operator float() const {
    const std::uint32_t magnitude = (bits & 0x7FFFU) << 13;
    // Scaling by 2^112 moves the exponent to float's bias, and normalises a subnormal on the way.
    const float value = (bits & 0x7C00U) == 0x7C00U ? std::bit_cast<float>(magnitude | 0x7F800000U)
                                                    : std::bit_cast<float>(magnitude) * 0x1p112F;
    return (bits & 0x8000U) != 0 ? -value : value;
  }
  LAMINA_HD explicit operator double() const { return static_cast<float>(*this); }
};

/// Calls `function` with a value of the C++ type of `type`: `visitType(type, []<class T>(T) { ... })`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Function>
LAMINA_HD decltype(auto) visitType(SampleType type, Function&& function) {
  // clang-format off
  switch (type) {
    case SampleType::UInt8: return function(std::uint8_t{});
    case SampleType::Int8: return function(std::int8_t{});
    case SampleType::UInt16: return function(std::uint16_t{});
    case SampleType::Int16: return function(std::int16_t{});
    case SampleType::UInt32: return function(std::uint32_t{});
    case SampleType::Int32: return function(std::int32_t{});
    case SampleType::UInt64: return function(std::uint64_t{});
    case SampleType::Int64: return function(std::int64_t{});
    case SampleType::Float16: return function(Half{});
    case SampleType::Float32: return function(float{});
    default: return function(double{});
  }
  // clang-format on
}

/// The types that arithmetic kernels are written for.
constexpr bool isKernelType(SampleType type) {
  return type == SampleType::UInt8 || type == SampleType::UInt16 || type == SampleType::Int16 ||
         type == SampleType::Float32;
}

/// As visitType, for the kernel types alone.
template <class Function>
decltype(auto) visitKernelType(SampleType type, Function&& function) {
  // clang-format off
  switch (type) {
    case SampleType::UInt8: return function(std::uint8_t{});
    case SampleType::UInt16: return function(std::uint16_t{});
    case SampleType::Int16: return function(std::int16_t{});
    case SampleType::Float32: return function(float{});
    default: throw std::logic_error("A kernel was given a type that should have been converted first");
  }
  // clang-format on
}

constexpr int sampleBytes(SampleType type) {
  constexpr std::array kBytes = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kBytes[static_cast<std::size_t>(type)];
}

constexpr bool isFloat(SampleType type) {
  return type >= SampleType::Float16;
}

constexpr bool isUnsigned(SampleType type) {
  return type == SampleType::UInt8 || type == SampleType::UInt16 || type == SampleType::UInt32 ||
         type == SampleType::UInt64;
}

/// The values from `low` to `high`, both included.
struct Interval {
  double low = 0;
  double high = 0;

  bool operator==(const Interval&) const = default;
};

/// The least and the greatest finite value of the type.
Interval limitsOf(SampleType type);

/// NumPy's name, such as "uint16".
std::string_view nameOf(SampleType type);
std::optional<SampleType> parseSampleType(std::string_view name);

/// The sample at `sample`, in the fewest digits that give it back exactly.
std::string formatSample(SampleType type, const void* sample);

}  // namespace lamina
