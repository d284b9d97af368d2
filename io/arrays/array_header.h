#pragma once

#include <bit>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/stack_info.h"

// What the headers of N-dimensional arrays have in common.
namespace lamina::io {

/// Which of T, C, Z, Y and X each dimension of an array is, slowest first.
class ArrayAxes {
 public:
  /// `letters` has '?' for a dimension of unknown meaning, or is empty if all are. Those get the letters of
  /// `spare` that are not in use, the fastest dimension first. Throws Error if there are too few.
  ArrayAxes(const std::filesystem::path& path, const std::vector<Index>& lengths, std::string letters,
            std::string_view spare = "XYZCT");

  /// '-' stands for a surplus dimension of length 1.
  const std::string& letters() const { return letters_; }
  /// All five letters, as in RawLayout.
  std::string order() const;
  /// `values` has one for each dimension. An axis that the array lacks gets 1.
  Shape shapeOf(const std::vector<Index>& values) const;

 private:
  std::string letters_;
};

/// The letter for a name such as "x", "time" or "channel", or '?'.
char axisLetter(std::string_view name);

/// Sets the spacing of axis 'Z', 'Y' or 'X', in the unit of the first to have one, or the frame interval for
/// 'T'. `unit` is a name such as "micrometer" or "ms". An interval needs a unit; a length may lack one.
void calibrateAxis(Calibration& calibration, char axis, double step, std::string_view unit);

/// The decimal number that `value` was most likely rounded from: 0.1, not 0.10000000149.
double decimalOf(float value);

/// The parts of `text` between runs of `separators`.
std::vector<std::string_view> wordsOf(std::string_view text, std::string_view separators = " \t\r\n");
/// A word that is no whole number gives -1, which no length may be.
std::vector<Index> lengthsOf(const std::vector<std::string_view>& words);

/// A NumPy type code such as "<u2".
struct TypeCode {
  SampleType type = SampleType::UInt8;
  std::endian byte_order = std::endian::little;
};
/// Booleans are uint8. Nothing for what is no plain number.
std::optional<TypeCode> parseTypeCode(std::string_view code);
std::string formatTypeCode(SampleType type);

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
