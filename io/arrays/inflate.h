#pragma once

#include <optional>

#include "io/arrays/stream.h"

// Reading gzip and zlib streams at random, and files that may be gzipped as a whole.
namespace lamina::io {

/// Where a gzip or zlib stream is, and what the header says about it.
struct Deflated {
  Index offset = 0;
  /// How many bytes are wanted from it. Any after those are ignored.
  Index bytes = 0;
  /// Its length in the file.
  std::optional<Index> stored_bytes{};
};

/// Nothing is inflated yet if the stream is large and its stated length or its trailer show it to be whole.
/// Reading then costs one pass up to the furthest byte read so far, and about a megabyte to go back.
std::shared_ptr<const Stream> openDeflated(const std::shared_ptr<const File>& file, const Deflated& where,
                                           Opening& opening);

/// The length, modulo 2^32, that the end of a gzip file states for its content.
Index gzipTrailerLength(const File& file);

/// At most `bytes` from a deflate stream that has no wrapper, and fewer where it ends or is damaged.
std::string inflateBare(const File& file, Index offset, Index bytes);

/// At most `bytes` from the start of `file`, or of its content if it is gzipped.
std::string leadingBytes(const File& file, Index bytes);
/// `file`, or the first `bytes` of its content if it is gzipped.
std::shared_ptr<const Stream> contentOf(const std::shared_ptr<const File>& file, Index bytes,
                                        Opening& opening);
/// As openRaw, for a file that may be gzipped.
std::shared_ptr<const Source> openContent(const std::shared_ptr<const File>& file, StackInfo info,
                                          const RawLayout& layout, Opening& opening);

}  // namespace lamina::io
