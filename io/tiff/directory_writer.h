#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"
#include "io/tiff/tags.h"

namespace lamina::io::tiff {

/// Room for the header of either kind of TIFF.
inline constexpr Index kHeaderBytes = 16;

/// kHeaderBytes long, for a file in the host's byte order whose first directory follows.
std::string encodeHeader(bool big);

/// The tags of one page, on their way into a file.
class DirectoryWriter {
 public:
  template <class Value>
  void setShort(Tag tag, Value value) {
    setIntegers(tag, FieldType::Short, {static_cast<Index>(value)});
  }
  void setLong(Tag tag, Index value) { setIntegers(tag, FieldType::Long, {value}); }
  /// `type` is Short, Long or Long8. Long8 becomes Long in a classic TIFF.
  void setIntegers(Tag tag, FieldType type, std::vector<Index> values);
  /// The nearest fraction that fits. `value` is above 0.
  void setRational(Tag tag, double value);
  void setText(Tag tag, std::string_view text);
  void setBytes(Tag tag, FieldType type, std::string bytes);

  /// The directory and then its values, for the place `offset`. Its length is even.
  std::string encode(bool big, Index offset, Index next) const;

 private:
  struct Field {
    FieldType type{};
    std::vector<Index> integers{};
    std::string bytes{};
  };

  std::map<Tag, Field> fields_;
};

}  // namespace lamina::io::tiff
