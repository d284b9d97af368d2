#pragma once

#include <memory>
#include <span>
#include <string>

#include "io/tiff/layout.h"

struct libdeflate_decompressor;

namespace lamina::io::tiff {

class Libtiff;

bool canDecode(Compression compression);
/// For a message.
std::string nameOf(Compression compression);
/// No chunk of `stored_bytes` decodes to more than this.
Index mostDecodedBytes(Compression compression, Index stored_bytes);

/// Decompresses chunks of one page, on one thread. Deflate goes to libdeflate and the rest to libtiff.
class Decoder {
 public:
  Decoder(const Directory& directory, const Layout& layout);
  ~Decoder();

  /// Fills `rows` with whole rows of a chunk, as they were before they were compressed. Throws Error.
  void decode(std::span<std::byte> stored, std::span<std::byte> rows);

 private:
  void inflate(std::span<const std::byte> stored, std::span<std::byte> rows);
  std::string fileOfOneChunk(std::span<const std::byte> stored, Index rows) const;

  const Directory& directory_;
  const Layout& layout_;
  std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater_;
  std::unique_ptr<Libtiff> libtiff_;
  Index libtiff_rows_ = 0;
};

}  // namespace lamina::io::tiff
