#include "io/nd2/frames.h"

#include "io/decompress.h"
#include "io/limits.h"
#include "io/nd2/chunks.h"
#include "io/planes.h"

namespace lamina::io::nd2 {
namespace {

SampleType sampleTypeOf(const File& file, const Variant& attributes) {
  const Index bits = attributes["uiBpcInMemory"].count();
  if (bits != 8 && bits != 16 && bits != 32) throw file.damaged("it claims samples of ", bits, " bits");
  return bits == 8 ? SampleType::UInt8 : bits == 16 ? SampleType::UInt16 : SampleType::Float32;
}

bool isCompressed(const File& file, const Variant& attributes) {
  const std::string& method = attributes["eCompression"].value;
  if (method == "1") {
    throw file.error(
        "is an ND2 with lossy compression, which Lamina does not read. Save it without compression or ",
        "as lossless in NIS-Elements, or export it from there as OME-TIFF.");
  }
  return method == "0";
}

}  // namespace

Frames::Frames(std::shared_ptr<const File> file, const Variant& attributes, std::vector<Index> positions)
    : file_(std::move(file)),
      positions_(std::move(positions)),
      shape_{.c = attributes["uiComp"].count(),
             .y = attributes["uiHeight"].count(),
             .x = attributes["uiWidth"].count()},
      type_(sampleTypeOf(*file_, attributes)),
      row_bytes_(attributes["uiWidthBytes"].count()),
      compressed_(isCompressed(*file_, attributes)),
      cache_(blocksToKeep(checkedProduct({shape_.y, row_bytes_}))) {
  checkLimits(file_->path(), shape_, type_);
  const Index ratio = compressed_ ? kBestDeflateRatio : 1;
  if (row_bytes_ < shape_.x * shape_.c * sampleBytes(type_) ||
      checkedProduct({row_bytes_, shape_.y, std::max<Index>(count() - gaps(), 1)}) / ratio > file_->size()) {
    throw file_->damaged("it claims frames of ", describe(shape_), " in rows of ", row_bytes_,
                         " bytes, which it cannot hold");
  }
  if (count() > 0) locatePixels(count() - 1);
}

std::optional<double> Frames::seconds(Index frame) const {
  if (positions_[frame] == 0) return std::nullopt;
  return file_->readNumber<double>(locatePixels(frame).begin - kStampBytes, std::endian::little) / 1000;
}

void Frames::read(Index frame, const Box& slice, const PlaneView& into) {
  file_->checkUnchanged();
  if (positions_[frame] == 0) return clearPlane(into);
  const Index pixel_bytes = shape_.c * sampleBytes(type_);
  const Index offset =
      slice.y.begin * row_bytes_ + slice.x.begin * pixel_bytes + slice.c * sampleBytes(type_);
  if (compressed_) {
    const Piece block = cache_.get(frame, [&] { return inflate(frame); });
    gatherSamples(block.get() + offset, row_bytes_, pixel_bytes, into);
  } else {
    readSamples(*file_, locatePixels(frame).begin + offset, row_bytes_, pixel_bytes, into);
  }
  convertByteOrder(into, std::endian::little);
}

Range Frames::locatePixels(Index frame) const {
  const Range data = locateFrame(*file_, positions_[frame], frame);
  if (data.size() < kStampBytes + (compressed_ ? 1 : shape_.y * row_bytes_)) {
    throw file_->damaged("frame ", frame + 1, " is too short for ", describe(shape_));
  }
  return {data.begin + kStampBytes, data.end};
}

Piece Frames::inflate(Index frame) const {
  const Range stored = locatePixels(frame);
  Buffer buffer;
  const std::span<std::byte> data = buffer.take(stored.size());
  file_->read(stored.begin, data);
  Piece piece = newPiece(shape_.y * row_bytes_);
  const std::span<std::byte> into(piece.get(), shape_.y * row_bytes_);
  if (decompressZlib(data, into) != std::ssize(into)) {
    throw file_->damaged("frame ", frame + 1, " cannot be decompressed");
  }
  return piece;
}

}  // namespace lamina::io::nd2
