#include "io/arrays/type_code.h"

#include "core/text.h"

namespace lamina::io {
namespace {

char kindLetterOf(SampleType type) {
  return isFloat(type) ? 'f' : isUnsigned(type) ? 'u' : 'i';
}

}  // namespace

std::optional<TypeCode> parseTypeCode(std::string_view code) {
  const std::endian order = code.starts_with('>') ? std::endian::big : std::endian::little;
  if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
  if (code == "b1") return TypeCode{};
  for (const SampleType type : kSampleTypes) {
    if (code == concat(kindLetterOf(type), sampleBytes(type))) return TypeCode{type, order};
  }
  return std::nullopt;
}

std::string formatTypeCode(SampleType type) {
  const char order = sampleBytes(type) == 1 ? '|' : std::endian::native == std::endian::big ? '>' : '<';
  return concat(order, kindLetterOf(type), sampleBytes(type));
}

}  // namespace lamina::io
