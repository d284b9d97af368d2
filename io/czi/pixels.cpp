#include "io/czi/pixels.h"

#include "io/decompress.h"
#include "io/limits.h"
#include "io/planes.h"

namespace lamina::io::czi {
namespace {

/// Four bytes of zstd stand for 128 KiB at the most.
constexpr Index kBestZstdRatio = Index{1} << 15;

PixelFormat formatOf(const File& file, std::int32_t pixel_type) {
  // clang-format off
  switch (pixel_type) {
    case 0: return {SampleType::UInt8, 1};
    case 1: return {SampleType::UInt16, 1};
    case 2: return {SampleType::Float32, 1};
    case 3: return {SampleType::UInt8, 3};
    case 4: return {SampleType::UInt16, 3};
    case 8: return {SampleType::Float32, 3};
    case 9: return {SampleType::UInt8, 4};
    case 12: return {SampleType::Int32, 1};
    case 13: return {SampleType::Float64, 1};
    // clang-format on
    case 10:
    case 11:
      throw file.error(
          "is a CZI of complex numbers, which Lamina does not read. Save their magnitude in ZEN.");
    default:
      throw file.damaged("it has the unknown pixel type ", pixel_type);
  }
}

void checkCompression(const File& file, Compression compression) {
  if (compression == Compression::None || compression == Compression::Zstd0 ||
      compression == Compression::Zstd1) {
    return;
  }
  const std::string name = compression == Compression::JpegXr ? "JPEG XR"
                           : compression == Compression::Jpeg ? "JPEG"
                           : compression == Compression::Lzw
                               ? "LZW"
                               : concat("method ", static_cast<int>(compression));
  throw file.error("is a CZI compressed with ", name,
                   ", which Lamina does not read. Save it uncompressed or with ",
                   "zstd in ZEN, or convert it to OME-TIFF with bfconvert.");
}

/// Removes the header of zstd1 data. Returns whether it says that all low bytes come before all high bytes.
bool takeZstd1Header(const File& file, std::span<const std::byte>& data) {
  const std::size_t length = data.empty() ? 0 : std::to_integer<std::size_t>(data[0]);
  if (length > data.size() || !(length == 1 || (length == 3 && data[1] == std::byte{1}))) {
    throw file.damaged("a compressed subblock has an unknown header");
  }
  const bool split = length == 3 && (std::to_integer<int>(data[2]) & 1) != 0;
  data = data.subspan(length);
  return split;
}

void joinLowAndHighBytes(std::span<const std::byte> split, std::span<std::byte> into) {
  const std::size_t words = split.size() / 2;
  for (std::size_t i = 0; i < words; ++i) {
    into[2 * i] = split[i];
    into[2 * i + 1] = split[words + i];
  }
}

Piece decodeSubblock(const File& file, const Subblock& subblock, Index decoded_bytes) {
  const Range stored = locatePixels(file, subblock);
  Buffer compressed;
  const std::span<std::byte> bytes = compressed.take(stored.size());
  file.read(stored.begin, bytes);
  std::span<const std::byte> data = bytes;
  const bool split = subblock.compression == Compression::Zstd1 && takeZstd1Header(file, data);

  Piece piece = newPiece(decoded_bytes);
  const std::span<std::byte> into(piece.get(), decoded_bytes);
  Buffer halves;
  const std::span<std::byte> decoded = split ? halves.take(std::ssize(into)) : into;
  if (decompressZstd(data, decoded) != std::ssize(into) || (split && into.size() % 2 != 0)) {
    throw file.damaged("the subblock at byte ", subblock.position, " cannot be decompressed");
  }
  if (split) joinLowAndHighBytes(decoded, into);
  return piece;
}

Index largestBytes(const File& file, const std::vector<Subblock>& subblocks) {
  Index bytes = 1;
  for (const Subblock& subblock : subblocks) {
    bytes = std::max(bytes, checkedProduct({subblock.pixels, formatOf(file, subblock.pixel_type).bytes()}));
  }
  return bytes;
}

}  // namespace

PixelFormat checkPixels(const File& file, const Subblock& subblock) {
  const PixelFormat format = formatOf(file, subblock.pixel_type);
  checkCompression(file, subblock.compression);
  if (subblock.spans_series) {
    throw file.error(
        "is a CZI with several scenes, views or phases in one subblock, which Lamina does not read. ",
        "Convert it to OME-TIFF with bfconvert.");
  }
  const Index bytes = checkedProduct({subblock.pixels, format.bytes()});
  const Index least_bytes = subblock.compression == Compression::None ? bytes : bytes / kBestZstdRatio;
  if (bytes > kMaxStackBytes || (subblock.room_bytes > 0 && least_bytes > subblock.room_bytes)) {
    throw file.damaged("a subblock claims ", subblock.size.x, " x ", subblock.size.y,
                       " pixels, which the file cannot hold");
  }
  return format;
}

PixelReader::PixelReader(std::shared_ptr<const File> file, const std::vector<Subblock>& subblocks)
    : file_(std::move(file)), cache_(blocksToKeep(largestBytes(*file_, subblocks))) {}

void PixelReader::read(const Subblock& subblock, PixelFormat format, Index sample, const Shape& first,
                       const PlaneView& into) {
  const Shape& steps = subblock.steps;
  const Index pixel =
      first.t * steps.t + first.c * steps.c + first.z * steps.z + first.y * steps.y + first.x * steps.x;
  const Index offset = pixel * format.bytes() + sample * sampleBytes(format.type);
  const Index row_bytes = steps.y * format.bytes();
  const Index pixel_bytes = steps.x * format.bytes();
  const Index bytes = subblock.pixels * format.bytes();
  if (subblock.compression == Compression::None) {
    const Range stored = locatePixels(*file_, subblock);
    if (stored.size() < bytes)
      throw file_->damaged("the subblock at byte ", subblock.position, " is too short");
    readSamples(*file_, stored.begin + offset, row_bytes, pixel_bytes, into);
  } else {
    const Piece block =
        cache_.get(subblock.position, [&] { return decodeSubblock(*file_, subblock, bytes); });
    gatherSamples(block.get() + offset, row_bytes, pixel_bytes, into);
  }
  convertByteOrder(into, std::endian::little);
}

}  // namespace lamina::io::czi
