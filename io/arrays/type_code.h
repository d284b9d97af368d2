#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include "core/stack_info.h"

namespace lamina::io {

/// A NumPy type code such as "<u2".
struct TypeCode {
  SampleType type = SampleType::UInt8;
  std::endian byte_order = std::endian::little;
};
/// Booleans are uint8. Nothing for what is no plain number.
std::optional<TypeCode> parseTypeCode(std::string_view code);
std::string formatTypeCode(SampleType type);

}  // namespace lamina::io
