#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "io/file.h"
#include "io/tiff/tags.h"

// Directories are read here and not by libtiff, which repairs or skips what is broken without a word, and
// refuses some that microscopes write.
namespace lamina::io::tiff {

struct Header {
  std::endian order = std::endian::little;
  /// BigTIFF.
  bool big = false;
  Index first_directory = 0;
};

/// Nothing if the file is not a TIFF.
std::optional<Header> readHeader(const File& file);

/// The tags of one page. Values are read when they are asked for, so the file must outlive it.
class Directory {
 public:
  struct Entry {
    Tag tag{};
    FieldType type{};
    Index count = 0;
    /// Where the values are in the file.
    Index offset = 0;
  };

  /// Throws Error if there is no whole directory at `offset`.
  Directory(const File& file, const Header& header, Index offset);

  const File& file() const { return *file_; }
  std::endian order() const { return order_; }
  Index offset() const { return offset_; }
  /// 0 after the last.
  Index next() const { return next_; }
  Index entryCount() const { return entry_count_; }
  /// Whether a tag that matters was left out because its values lie beyond the end of the file.
  bool cut() const { return cut_; }

  const Entry* find(Tag tag) const;
  bool has(Tag tag) const { return find(tag) != nullptr; }
  Index count(Tag tag) const;

  /// Throws Error if the tag has no such values.
  std::vector<Index> integers(Tag tag, Range which) const;
  std::vector<Index> integers(Tag tag) const { return integers(tag, {0, count(tag)}); }
  Index integer(Tag tag, Index fallback) const { return has(tag) ? integers(tag, {0, 1})[0] : fallback; }
  template <class Enum>
  Enum choice(Tag tag, Enum fallback) const {
    return static_cast<Enum>(integer(tag, static_cast<Index>(fallback)));
  }
  std::optional<double> number(Tag tag) const;
  /// Nothing if the number is 0. Of a fraction it is rounded only once.
  std::optional<double> reciprocal(Tag tag) const;
  /// Empty if the tag is missing.
  std::string bytes(Tag tag) const;
  /// Up to the first zero byte.
  std::string text(Tag tag) const;
  /// The same for the last entry, where a tag comes twice.
  std::string lastText(Tag tag) const;

 private:
  struct Fraction {
    double numerator = 0;
    double denominator = 0;
  };

  std::string read(Index offset, Index bytes) const;
  Fraction fraction(Tag tag) const;
  std::string bytesOf(const Entry* entry) const;

  const File* file_;
  std::endian order_;
  Index offset_;
  /// The directory and some of what follows it, where its values usually are.
  std::string block_;
  std::vector<Entry> entries_;
  Index entry_count_ = 0;
  Index next_ = 0;
  bool cut_ = false;
};

}  // namespace lamina::io::tiff
