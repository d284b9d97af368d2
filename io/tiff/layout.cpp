#include "io/tiff/layout.h"

#include "io/limits.h"
#include "io/tiff/codec.h"

namespace lamina::io::tiff {
namespace {

Error notRead(const Directory& directory, std::string_view what) {
  return directory.file().error("is a TIFF with ", what, ", which Lamina does not read. Convert it to an ",
                                "uncompressed TIFF of plain samples, with tifffile or Bio-Formats.");
}

Index readBits(const Directory& directory, Index samples, bool lsm) {
  std::vector<Index> bits =
      directory.integers(Tag::BitsPerSample, {0, std::min(samples, directory.count(Tag::BitsPerSample))});
  if (bits.empty()) return 1;
  if (lsm && directory.count(Tag::BitsPerSample) == 2 && bits.size() == 2 && bits[0] != bits[1]) {
    // The two values would fit in the entry, but it holds their offset.
    const Index offset = checkedSum({bits[0], checkedProduct({bits[1], 65536})});
    const std::string stored = directory.file().readBlock(offset, 4);
    for (const int i : {0, 1}) bits[i] = loadNumber<std::uint16_t>(&stored[2 * i], directory.order());
  }
  if (std::ranges::count(bits, bits[0]) != std::ssize(bits))
    throw notRead(directory, "channels of different depths");
  if (bits[0] < 1 || bits[0] > 64) throw notRead(directory, concat("samples of ", bits[0], " bits"));
  return bits[0];
}

SampleType readType(const Directory& directory, Index bits) {
  const SampleFormat format = directory.choice(Tag::SampleFormat, SampleFormat::Unsigned);
  if (format > SampleFormat::Void) throw notRead(directory, "complex samples");
  for (const SampleType type : kSampleTypes) {
    const Index type_bits = Index{8} * sampleBytes(type);
    const bool fits = format == SampleFormat::Float
                          ? isFloat(type) && bits == type_bits
                          : isUnsigned(type) == (format != SampleFormat::Signed) && bits <= type_bits;
    if (fits) return type;
  }
  throw notRead(directory, concat("floats of ", bits, " bits"));
}

void readChunking(const Directory& directory, Layout& layout) {
  layout.planar = layout.samples > 1 && directory.integer(Tag::PlanarConfiguration, 1) == 2;
  layout.tiled = directory.has(Tag::TileWidth);
  if (layout.tiled) {
    layout.chunk_height = directory.integer(Tag::TileHeight, 0);
    layout.chunk_width = directory.integer(Tag::TileWidth, 0);
  } else {
    const Index rows = directory.integer(Tag::RowsPerStrip, 0);
    layout.chunk_height = rows > 0 ? std::min(rows, layout.height) : layout.height;
    layout.chunk_width = layout.width;
  }
  checkLimits(directory.file().path(), {1, layout.samples, 1, layout.chunk_height, layout.chunk_width},
              layout.type);
}

void readCoding(const Directory& directory, Layout& layout) {
  layout.compression = directory.choice(Tag::Compression, Compression::None);
  if (!canDecode(layout.compression))
    throw notRead(directory, concat(nameOf(layout.compression), " compression"));
  const bool jpeg = layout.compression == Compression::Jpeg;
  layout.photometric = directory.choice(Tag::Photometric, Photometric::MinIsBlack);
  layout.reversed_bits = !jpeg && directory.integer(Tag::FillOrder, 1) == 2;

  if (!jpeg && layout.compression != Compression::None) {
    layout.predictor = directory.choice(Tag::Predictor, Predictor::None);
  }
  if (layout.predictor < Predictor::None) layout.predictor = Predictor::None;
  if (layout.predictor > Predictor::FloatingPoint ||
      (layout.predictor != Predictor::None && layout.packed())) {
    throw notRead(directory,
                  concat("predictor ", static_cast<int>(layout.predictor), " on ", layout.bits, " bits"));
  }

  layout.rendered = layout.compression == Compression::OldJpeg ||
                    (layout.photometric == Photometric::YCbCr && !jpeg && layout.samples == 3 &&
                     directory.integer(Tag::YCbCrSubsampling, 2) > 1);
  if (layout.rendered && (layout.bits != 8 || layout.samples > 3)) {
    throw notRead(directory, "subsampled colour that is not of 8 bits");
  }
}

}  // namespace

Layout readLayout(const Directory& directory, bool lsm) {
  Layout layout;
  layout.height = directory.integer(Tag::Height, 0);
  layout.width = directory.integer(Tag::Width, 0);
  layout.samples = directory.integer(Tag::SamplesPerPixel, 1);
  checkLimits(directory.file().path(), {1, layout.samples, 1, layout.height, layout.width},
              SampleType::UInt64);
  if (directory.integer(Tag::ImageDepth, 1) > 1) throw notRead(directory, "a volume in one page");
  layout.bits = readBits(directory, layout.samples, lsm);
  layout.type = readType(directory, layout.bits);
  readChunking(directory, layout);
  readCoding(directory, layout);
  if (layout.logarithmic()) {
    layout.bits = 32;
    layout.type = SampleType::Float32;
  }
  return layout;
}

}  // namespace lamina::io::tiff
