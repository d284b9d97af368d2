#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "io/file.h"
#include "io/stored_source.h"

namespace lamina::io::sequence {

/// One series of one file. With no path it is missing, and black.
struct Cell {
  FileStamp stamp{};
  Index series = 0;
};

/// The files of a dataset that were read last. They stay open, since opening one may take a walk through its
/// pages or the decoding of a picture.
class OpenMembers {
 public:
  explicit OpenMembers(bool allow_partial) : allow_partial_(allow_partial) {}

  /// Any thread may call this. It is an Error if the series is no longer of `shape` and `type`.
  std::shared_ptr<const Source> sourceOf(const Cell& cell, const Shape& shape, SampleType type);

 private:
  struct Entry {
    std::filesystem::path path{};
    Index series = 0;
    std::shared_ptr<const Source> source{};
  };

  std::shared_ptr<const Source> recall(const Cell& cell);
  void remember(const Cell& cell, std::shared_ptr<const Source> source);

  bool allow_partial_;
  std::mutex mutex_;
  /// The newest first.
  std::list<Entry> entries_;
};

/// Files of one shape, side by side along T, C and Z.
class SequenceSource final : public StoredSource {
 public:
  /// `cells` are in the order T, C, Z.
  SequenceSource(const std::filesystem::path& path, StackInfo info, const Shape& cell_shape,
                 std::vector<Cell> cells, std::shared_ptr<OpenMembers> members);

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override;

  Shape cell_shape_;
  std::vector<Cell> cells_;
  std::shared_ptr<OpenMembers> members_;
};

}  // namespace lamina::io::sequence
