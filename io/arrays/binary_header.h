#pragma once

#include <bit>
#include <string>
#include <string_view>
#include "core/stack_info.h"

namespace lamina::io {

/// The decimal number that `value` was most likely rounded from: 0.1, not 0.10000000149.
double decimalOf(float value);

/// Where a binary header keeps a number, or an array of them.
struct HeaderField {
  Index offset = 0;
  SampleType type = SampleType::Int32;

  HeaderField operator[](Index i) const { return {offset + i * sampleBytes(type), type}; }
};

/// A binary header. Its bytes must hold the fields that are asked for.
struct BinaryHeader {
  std::string bytes{};
  std::endian order = std::endian::native;

  double number(HeaderField field) const;
  /// As number(), by way of decimalOf() for a 32-bit float.
  double decimal(HeaderField field) const;
  /// -1 for what an Index cannot hold.
  Index integer(HeaderField field) const;
  /// Without what follows a NUL.
  std::string_view text(Index offset, Index length) const;

  void set(HeaderField field, double value);
  void setText(Index offset, std::string_view text) { bytes.replace(offset, text.size(), text); }
};

}  // namespace lamina::io
