#include "io/tiff/codec.h"

#include <libdeflate.h>
#include <tiffio.h>

#include "io/decompress.h"
#include "io/limits.h"
#include "io/planes.h"
#include "io/tiff/directory_writer.h"
#include "io/tiff/libtiff.h"

namespace lamina::io::tiff {
namespace {

bool isDeflate(Compression compression) {
  return compression == Compression::Deflate || compression == Compression::OldDeflate;
}

}  // namespace

bool canDecode(Compression compression) {
  return TIFFIsCODECConfigured(static_cast<std::uint16_t>(compression)) != 0;
}

std::string nameOf(Compression compression) {
  const auto code = static_cast<std::uint16_t>(compression);
  if ((code >= 33003 && code <= 33005) || code == 34712) return "JPEG 2000";
  if (code == 22610 || code == 34934) return "JPEG XR";
  if (code == 50002 || code == 52546) return "JPEG XL";
  if (code == 34933) return "PNG";
  if (code >= 65000 && code <= 65002) return "EER";
  const TIFFCodec* codec = TIFFFindCODEC(code);
  return codec != nullptr ? codec->name : concat("type ", code);
}

Index mostDecodedBytes(Compression compression, Index stored_bytes) {
  if (compression == Compression::None) return stored_bytes;
  if (compression == Compression::PackBits) return checkedProduct({stored_bytes, 64});
  if (isDeflate(compression)) return checkedProduct({stored_bytes, kBestDeflateRatio});
  if (compression == Compression::Lzw) return checkedProduct({stored_bytes, 4096});
  // The others hold an even picture in next to nothing, so this is a limit and not a law.
  return std::max(checkedProduct({stored_bytes, 65536}), Index{1} << 26);
}

Decoder::Decoder(const Directory& directory, const Layout& layout)
    : directory_(directory), layout_(layout), inflater_(nullptr, libdeflate_free_decompressor) {}

Decoder::~Decoder() = default;

void Decoder::decode(std::span<std::byte> stored, std::span<std::byte> rows) {
  if (layout_.reversed_bits)
    TIFFReverseBits(reinterpret_cast<std::uint8_t*>(stored.data()), std::ssize(stored));
  if (layout_.compression == Compression::None) {
    std::memcpy(rows.data(), stored.data(), rows.size());
  } else if (isDeflate(layout_.compression)) {
    inflate(stored, rows);
  } else {
    const Index count = std::ssize(rows) / layout_.chunkRowBytes();
    if (count != libtiff_rows_) {
      libtiff_ = std::make_unique<Libtiff>(directory_.file(), fileOfOneChunk(stored, count));
      libtiff_rows_ = count;
    }
    libtiff_->decode(stored, rows, layout_.tiled);
  }
}

void Decoder::inflate(std::span<const std::byte> stored, std::span<std::byte> rows) {
  if (!inflater_) inflater_.reset(libdeflate_alloc_decompressor());
  if (!inflater_) throw std::bad_alloc();
  std::size_t bytes = 0;
  const auto run = [&](std::span<std::byte> into) {
    return libdeflate_zlib_decompress(inflater_.get(), stored.data(), stored.size(), into.data(), into.size(),
                                      &bytes);
  };
  libdeflate_result result = run(rows);
  if (result == LIBDEFLATE_INSUFFICIENT_SPACE) {
    // Some writers pad the last strip to the height of the others.
    Buffer buffer;
    const Index most = directory_.integer(Tag::RowsPerStrip, layout_.chunk_height);
    const std::span<std::byte> padded =
        buffer.take(std::min(checkedProduct({most, layout_.chunkRowBytes()}),
                             mostDecodedBytes(layout_.compression, std::ssize(stored))));
    result = run(padded);
    if (result == LIBDEFLATE_SUCCESS) std::memcpy(rows.data(), padded.data(), std::min(bytes, rows.size()));
  }
  if (result != LIBDEFLATE_SUCCESS || bytes < rows.size()) {
    throw directory_.file().damaged("its compressed pixels cannot be decoded (Deflate)");
  }
}

/// libtiff is shown only this, so it serves as a codec whatever else is in the real directory. The byte order
/// is the host's and there is no predictor, so the bytes come back unchanged. The first chunk is there
/// because the JPEG codec looks at it to learn how colour is subsampled.
std::string Decoder::fileOfOneChunk(std::span<const std::byte> stored, Index rows) const {
  DirectoryWriter tags;
  tags.setLong(Tag::Width, layout_.chunk_width);
  tags.setLong(Tag::Height, rows);
  tags.setLong(Tag::RowsPerStrip, rows);
  tags.setShort(Tag::BitsPerSample, layout_.bits);
  tags.setShort(Tag::SamplesPerPixel, layout_.chunkSamples());
  tags.setShort(Tag::Compression, layout_.compression);
  tags.setShort(Tag::SampleFormat, layout_.logarithmic()
                                       ? SampleFormat::Float
                                       : directory_.choice(Tag::SampleFormat, SampleFormat::Unsigned));
  tags.setShort(Tag::Photometric, layout_.chunkSamples() >= 3 || layout_.logarithmic()
                                      ? layout_.photometric
                                      : Photometric::MinIsBlack);
  for (const Tag tag : {Tag::T4Options, Tag::T6Options, Tag::YCbCrSubsampling, Tag::LercParameters}) {
    if (directory_.has(tag)) tags.setIntegers(tag, FieldType::Long, directory_.integers(tag));
  }
  if (directory_.has(Tag::JpegTables)) {
    tags.setBytes(Tag::JpegTables, FieldType::Undefined, directory_.bytes(Tag::JpegTables));
  }
  tags.setIntegers(Tag::StripByteCounts, FieldType::Long8, {std::ssize(stored)});
  tags.setLong(Tag::StripOffsets, 0);
  tags.setLong(Tag::StripOffsets, kHeaderBytes + std::ssize(tags.encode(true, kHeaderBytes, 0)));
  std::string file = encodeHeader(true) + tags.encode(true, kHeaderBytes, 0);
  if (layout_.compression == Compression::Jpeg)
    file.append(reinterpret_cast<const char*>(stored.data()), stored.size());
  return file;
}

}  // namespace lamina::io::tiff
