#include "io/tiff/directory_writer.h"

#include <cmath>

#include "io/byte_order.h"

namespace lamina::io::tiff {
namespace {

void appendUnsigned(std::string& bytes, Index value, Index width) {
  if (width == 2) appendNumber(bytes, static_cast<std::uint16_t>(value));
  if (width == 4) appendNumber(bytes, static_cast<std::uint32_t>(value));
  if (width == 8) appendNumber(bytes, value);
}

/// The last convergent of the continued fraction whose terms stay below 2^31, as some readers need.
std::vector<Index> nearestFraction(double value) {
  constexpr double kLargest = 0x1p31 - 1;
  value = std::clamp(value, 2 / kLargest, kLargest);
  std::array<double, 2> older = {1, 0};
  std::array<double, 2> best = {std::floor(value), 1};
  for (long double rest = value - best[0]; rest > 0 && std::abs(best[0] / best[1] - value) > value * 2e-16;) {
    const auto term = static_cast<double>(std::floor(1 / rest));
    const std::array next = {term * best[0] + older[0], term * best[1] + older[1]};
    if (std::max(next[0], next[1]) > kLargest) break;
    older = best;
    best = next;
    rest = 1 / rest - term;
  }
  return {static_cast<Index>(best[0]), static_cast<Index>(best[1])};
}

}  // namespace

std::string encodeHeader(bool big) {
  std::string header = std::endian::native == std::endian::little ? "II" : "MM";
  appendUnsigned(header, big ? 43 : 42, 2);
  if (big) {
    appendUnsigned(header, 8, 2);
    appendUnsigned(header, 0, 2);
  }
  appendUnsigned(header, kHeaderBytes, big ? 8 : 4);
  header.resize(kHeaderBytes);
  return header;
}

void DirectoryWriter::setIntegers(Tag tag, FieldType type, std::vector<Index> values) {
  fields_[tag] = {.type = type, .integers = std::move(values)};
}

void DirectoryWriter::setRational(Tag tag, double value) {
  setIntegers(tag, FieldType::Rational, nearestFraction(value));
}

void DirectoryWriter::setText(Tag tag, std::string_view text) {
  setBytes(tag, FieldType::Ascii, std::string(text) + '\0');
}

void DirectoryWriter::setBytes(Tag tag, FieldType type, std::string bytes) {
  fields_[tag] = {.type = type, .bytes = std::move(bytes)};
}

std::string DirectoryWriter::encode(bool big, Index offset, Index next) const {
  const Index word = big ? 8 : 4;
  std::string entries;
  appendUnsigned(entries, std::ssize(fields_), big ? 8 : 2);
  const Index values_offset = offset + std::ssize(entries) + std::ssize(fields_) * (4 + 2 * word) + word;
  std::string values;
  for (const auto& [tag, field] : fields_) {
    const FieldType type = field.type == FieldType::Long8 && !big ? FieldType::Long : field.type;
    const Index width = type == FieldType::Short ? 2 : type == FieldType::Long8 ? 8 : 4;
    std::string stored = field.bytes;
    for (const Index value : field.integers) appendUnsigned(stored, value, width);
    const Index count =
        std::ssize(field.bytes) + std::ssize(field.integers) / (type == FieldType::Rational ? 2 : 1);

    appendNumber(entries, tag);
    appendNumber(entries, type);
    appendUnsigned(entries, count, word);
    if (std::ssize(stored) <= word) {
      stored.resize(word);
      entries += stored;
    } else {
      appendUnsigned(entries, values_offset + std::ssize(values), word);
      stored.resize(roundUp(std::ssize(stored), 2));
      values += stored;
    }
  }
  appendUnsigned(entries, next, word);
  return entries + values;
}

}  // namespace lamina::io::tiff
