#pragma once

#include <optional>
#include <vector>

#include "core/plane_view.h"
#include "io/tiff/layout.h"

namespace lamina::io::tiff {

/// The pixels that one directory describes.
class Page {
 public:
  /// `lsm` allows for the ways in which Zeiss breaks the rules. The pixels lie `shift` bytes further on than
  /// the directory says. Throws as readLayout does.
  Page(Directory directory, bool lsm, Index shift = 0);

  const Directory& directory() const { return directory_; }
  const Layout& layout() const { return layout_; }

  /// Whether the file has all the chunks, and each is long enough for its pixels.
  bool whole() const;
  Index firstOffset() const;
  /// The bytes that the pixels take, if they are not compressed and have no gaps between them.
  std::optional<Range> run() const;

  /// Several threads may read at once. A large compressed box is decoded by several.
  void read(Index sample, Range y, Range x, const PlaneView& into) const;

 private:
  struct Chunk {
    Index index = 0;
    Index offset = 0;
    Index bytes = 0;
  };
  struct Request;

  std::vector<Chunk> chunks(Range which) const;
  Index decodedBytes(Index chunk) const { return layout_.chunkRows(chunk) * layout_.chunkRowBytes(); }
  /// A tile that was never written, and so is zero.
  bool sparse(const Chunk& chunk) const { return layout_.tiled && chunk.offset == 0 && chunk.bytes == 0; }
  bool sound(const Chunk& chunk) const;
  void readPlain(const Request& request, std::span<const Chunk> wanted) const;
  void readCoded(const Request& request, std::span<const Chunk> wanted) const;

  Directory directory_;
  Layout layout_;
  bool lsm_;
  Index shift_;
  Tag offsets_tag_;
  Tag counts_tag_;
};

}  // namespace lamina::io::tiff
