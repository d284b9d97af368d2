#include "core/sample_type.h"

#include <cstring>

#include "core/text.h"

namespace lamina {

Interval limitsOf(SampleType type) {
  return visitType(type, []<class T>(T) -> Interval {
    if constexpr (std::is_same_v<T, Half>) {
      return {-65504, 65504};
    } else {
      return {static_cast<double>(std::numeric_limits<T>::lowest()),
              static_cast<double>(std::numeric_limits<T>::max())};
    }
  });
}

std::string_view nameOf(SampleType type) {
  constexpr std::array kNames = {"uint8",  "int8",  "uint16",  "int16",   "uint32", "int32",
                                 "uint64", "int64", "float16", "float32", "float64"};
  return kNames.at(static_cast<std::size_t>(type));
}

std::optional<SampleType> parseSampleType(std::string_view name) {
  for (const SampleType type : kSampleTypes) {
    if (nameOf(type) == name) return type;
  }
  return std::nullopt;
}

std::string formatSample(SampleType type, const void* sample) {
  return visitType(type, [&]<class T>(T value) {
    std::memcpy(&value, sample, sizeof value);
    if constexpr (std::is_same_v<T, Half>) {
      return concat(static_cast<float>(value));
    } else {
      return concat(value);
    }
  });
}

}  // namespace lamina
