#pragma once

#include <bit>
#include <set>

#include "io/arrays/piece_cache.h"
#include "io/stored_source.h"

namespace lamina::io {

class Opening;

struct ChunkLayout {
  /// Every chunk has this size, also one that reaches beyond the stack.
  Shape chunk{};
  /// Of the samples in a chunk, as in RawLayout.
  std::string axes = "TCZYX";
  std::endian byte_order = std::endian::native;
  /// The sample that a chunk holds if it is not stored, in the host's byte order.
  std::array<std::byte, 8> fill{};
  /// The order in which the file lists the axes, where a chunk has them in another.
  std::string listed_axes{};
};

/// For an array without gaps: a chunk of handy size that is one run of its bytes.
Shape unbrokenChunk(Shape shape, SampleType type, const std::string& axes);

/// A stack that is decoded in chunks. It keeps those of the last few planes, so that reading plane by plane
/// decodes each chunk once. Where chunks are too deep for that, it keeps as many of their planes as fit.
class ChunkedSource : public StoredSource {
 public:
  ChunkedSource(const std::filesystem::path& path, StackInfo info, ChunkLayout layout);

  /// If `opening` verifies that much, decodes every chunk and reports those that are damaged. Where that is
  /// allowed, they then read as not stored. No other thread may have the sources yet.
  static void verify(const std::vector<std::shared_ptr<ChunkedSource>>& sources, Opening& opening);

 protected:
  const ChunkLayout& layout() const { return layout_; }
  Index chunkBytes() const { return chunk_bytes_; }

 private:
  /// The chunk at `place`, which counts chunks along each axis, or null if it is not stored. Throws Error.
  virtual Piece decode(const Shape& place) const = 0;
  /// Throws Error if what is cached of `slice` may no longer be what is stored.
  virtual void checkUnchanged(const Box& slice) const = 0;

  void findDamage(Opening& opening);
  void readSlice(const Box& slice, const PlaneView& into) const final;
  void readPart(const Shape& place, const Box& slice, const PlaneView& into) const;
  Index planeInChunk(const Box& slice) const;
  Index keyOf(const Shape& place, Index run) const;
  Piece makePiece(const Shape& place, Index run) const;
  Index cacheCapacity() const;

  std::filesystem::path path_;
  ChunkLayout layout_;
  Index chunk_bytes_;
  /// How many chunks there are along each axis.
  Shape grid_;
  /// The part of a chunk that can be inside the stack.
  Shape held_;
  Shape steps_;
  /// A chunk's planes are cached in runs of this many.
  Index run_planes_;
  /// Whether a piece is a run of planes without gaps, rather than the chunk as it was decoded.
  bool regroups_;
  std::set<Index> damaged_;
  mutable PieceCache cache_;
};

}  // namespace lamina::io
