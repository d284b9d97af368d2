#include "io/arrays/binary_header.h"

#include <cmath>
#include "core/text.h"
#include "io/byte_order.h"

namespace lamina::io {

double decimalOf(float value) {
  return parseNumber(formatNumber(value)).value_or(value);
}

double BinaryHeader::number(HeaderField field) const {
  return visitType(field.type, [&]<class T>(T) {
    return static_cast<double>(loadNumber<T>(&bytes.at(field.offset), order));
  });
}

double BinaryHeader::decimal(HeaderField field) const {
  return field.type == SampleType::Float32 ? decimalOf(static_cast<float>(number(field))) : number(field);
}

Index BinaryHeader::integer(HeaderField field) const {
  const double value = number(field);
  return std::abs(value) < 0x1p62 ? static_cast<Index>(value) : -1;
}

std::string_view BinaryHeader::text(Index offset, Index length) const {
  const std::string_view all = std::string_view(bytes).substr(offset, length);
  return all.substr(0, all.find('\0'));
}

void BinaryHeader::set(HeaderField field, double value) {
  visitType(field.type, [&]<class T>(T) {
    if constexpr (std::is_arithmetic_v<T>) storeNumber(&bytes.at(field.offset), static_cast<T>(value), order);
  });
}

}  // namespace lamina::io
