#include "io/arrays/array_header.h"

#include <cmath>

#include "io/byte_order.h"
#include "io/file_error.h"
#include "io/plane_order.h"

namespace lamina::io {
namespace {

bool isAmong(std::string_view word, std::string_view words) {
  return std::ranges::count(split(words, ' '), word) > 0;
}

std::optional<double> secondsOf(double time, std::string_view unit) {
  std::string word = lowerCase(trim(unit));
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  if (isAmong(word, "s sec second")) return time;
  if (isAmong(word, "ms msec millisecond")) return time / 1e3;
  if (isAmong(word, "us usec microsecond")) return time / 1e6;
  if (isAmong(word, "ns nanosecond")) return time / 1e9;
  if (isAmong(word, "min minute")) return time * 60;
  if (isAmong(word, "h hour")) return time * 3600;
  if (word == "day") return time * 86400;
  return std::nullopt;
}

char kindLetterOf(SampleType type) {
  return isFloat(type) ? 'f' : isUnsigned(type) ? 'u' : 'i';
}

}  // namespace

ArrayAxes::ArrayAxes(const std::filesystem::path& path, const std::vector<Index>& lengths,
                     std::string letters, std::string_view spare)
    : letters_(std::move(letters)) {
  constexpr std::size_t kMaxDimensions = 32;
  const auto refuse = [&] {
    return fileError(path, "has ", lengths.size(), " dimensions, and a stack has 1 to 5. Save a part of it.");
  };
  if (lengths.empty() || lengths.size() > kMaxDimensions) throw refuse();
  if (letters_.size() != lengths.size()) letters_.assign(lengths.size(), '?');
  std::string unused(spare);
  for (auto letter = letters_.rbegin(); letter != letters_.rend(); ++letter) {
    if (std::erase(unused, *letter) == 0) *letter = '?';
  }
  Index surplus = std::ranges::count(letters_, '?') - std::ssize(unused);
  for (std::size_t i = 0; i < letters_.size() && surplus > 0; ++i) {
    if (letters_[i] != '?' || lengths[i] != 1) continue;
    letters_[i] = '-';
    --surplus;
  }
  if (surplus > 0) throw refuse();
  for (const char letter : unused) {
    if (const std::size_t last = letters_.rfind('?'); last != std::string::npos) letters_[last] = letter;
  }
}

std::string ArrayAxes::order() const {
  std::string named = letters_;
  std::erase(named, '-');
  std::string others = "TCZYX";
  for (const char letter : named) std::erase(others, letter);
  return others + named;
}

Shape ArrayAxes::shapeOf(const std::vector<Index>& values) const {
  Shape shape;
  for (std::size_t i = 0; i < letters_.size(); ++i) {
    if (letters_[i] != '-') lengthOf(shape, letters_[i]) = values.at(i);
  }
  return shape;
}

char axisLetter(std::string_view name) {
  const std::string word = lowerCase(trim(name));
  if (isAmong(word, "t time")) return 'T';
  if (isAmong(word, "c ch channel channels")) return 'C';
  return word == "z" ? 'Z' : word == "y" ? 'Y' : word == "x" ? 'X' : '?';
}

void calibrateAxis(Calibration& calibration, char axis, double step, std::string_view unit) {
  if (axis == 'T') calibration.frame_interval_s = secondsOf(step, unit);
  const std::size_t which = std::string_view("ZYX").find(axis);
  if (which == std::string_view::npos) return;
  std::optional<Unit> own = parseUnit(unit);
  if (isAmong(unit, "pm picometer")) {
    own = Unit::Angstrom;
    step /= 100;
  }
  if (!calibration.unit) calibration.unit = own;
  calibration.spacing[static_cast<int>(which)] =
      own && calibration.unit ? convertLength(step, *own, *calibration.unit) : step;
}

double decimalOf(float value) {
  return parseNumber(formatNumber(value)).value_or(value);
}

std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> words;
  for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(separators, begin), text.size());
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(separators, end);
  }
  return words;
}

std::vector<Index> lengthsOf(const std::vector<std::string_view>& words) {
  std::vector<Index> lengths(words.size());
  std::ranges::transform(words, lengths.begin(), [](auto word) { return parseInteger(word).value_or(-1); });
  return lengths;
}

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
