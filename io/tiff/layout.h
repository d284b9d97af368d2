#pragma once

#include "core/sample_type.h"
#include "io/tiff/directory.h"

namespace lamina::io::tiff {

/// What pages must share to be one stack.
struct PageFormat {
  Index height = 0;
  Index width = 0;
  Index samples = 0;
  SampleType type = SampleType::UInt8;

  bool operator==(const PageFormat&) const = default;
};

/// How the samples of a page are stored. A chunk is a strip or a tile.
struct Layout : PageFormat {
  Index bits = 0;
  /// Each sample has chunks of its own.
  bool planar = false;
  bool tiled = false;
  Index chunk_height = 0;
  Index chunk_width = 0;
  Compression compression = Compression::None;
  Predictor predictor = Predictor::None;
  Photometric photometric = Photometric::MinIsBlack;
  bool reversed_bits = false;
  /// Colour that is stored at a lower resolution or as old-style JPEG. libtiff turns the page into RGB.
  bool rendered = false;

  Index chunkSamples() const { return planar ? 1 : samples; }
  Index chunkRowBytes() const { return divideUp(chunk_width * chunkSamples() * bits, 8); }
  Index chunksAcross() const { return divideUp(width, chunk_width); }
  Index chunksDown() const { return divideUp(height, chunk_height); }
  Index chunkCount() const { return chunksAcross() * chunksDown() * (planar ? samples : 1); }
  /// Only the last strip of a plane is cut short.
  Index chunkRows(Index chunk) const {
    return tiled ? chunk_height : std::min(chunk_height, height - chunk % chunksDown() * chunk_height);
  }
  /// LogL or LogLuv, which libtiff turns into CIE Y or XYZ, as floats in the host's byte order.
  bool logarithmic() const {
    return compression == Compression::SgiLog || compression == Compression::SgiLog24;
  }
  /// Samples do not fill their type.
  bool packed() const { return bits != Index{8} * sampleBytes(type); }
  /// The file has the samples themselves.
  bool plain() const {
    return compression == Compression::None && predictor == Predictor::None && !packed() && !reversed_bits &&
           !rendered;
  }
};

/// Throws Error for a page that makes no sense or is of a kind that is not read. `lsm` allows for Zeiss's
/// way of giving the bits of two channels.
Layout readLayout(const Directory& directory, bool lsm);

}  // namespace lamina::io::tiff
