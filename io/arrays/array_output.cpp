#include "io/arrays/array_output.h"

#include <zlib.h>

#include "core/thread_pool.h"
#include "io/byte_order.h"
#include "io/plane_order.h"
#include "io/planes.h"

namespace lamina::io {
namespace {

/// Deflates `block` alone, and ends on a byte, so that blocks can be joined into one stream.
std::string deflateBlock(std::string_view block) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> owner(&stream, deflateEnd);
  constexpr std::size_t kFlushBytes = 16;
  std::string packed(deflateBound(&stream, block.size()) + kFlushBytes, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(block.data()));
  stream.avail_in = block.size();
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = packed.size();
  if (deflate(&stream, Z_SYNC_FLUSH) != Z_OK || stream.avail_out == 0)
    throw std::logic_error("deflate failed");
  packed.resize(stream.total_out);
  return packed;
}

/// Writes one gzip member, whose blocks are deflated side by side.
class GzipWriter {
 public:
  explicit GzipWriter(AtomicFile& file) : file_(file) {
    file_.append(std::string_view("\x1F\x8B\x08\0\0\0\0\0\0\xFF", 10));
  }

  void append(std::string_view bytes) {
    pending_ += bytes;
    if (std::ssize(pending_) >= 2 * threads_.size() * kBlockBytes) flush();
  }

  void finish() {
    flush();
    std::string end("\x03\0", 2);  // An empty block that is marked as the last.
    appendNumber(end, static_cast<std::uint32_t>(checksum_), std::endian::little);
    appendNumber(end, static_cast<std::uint32_t>(length_), std::endian::little);
    file_.append(end);
  }

 private:
  static constexpr Index kBlockBytes = Index{1} << 19;

  void flush() {
    std::vector<std::string> blocks(divideUp(std::ssize(pending_), kBlockBytes));
    threads_.forEach(std::ssize(blocks), [&](Index i) {
      blocks[i] = deflateBlock(std::string_view(pending_).substr(i * kBlockBytes, kBlockBytes));
    });
    for (const std::string& block : blocks) file_.append(block);
    checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(pending_.data()), pending_.size());
    length_ += std::ssize(pending_);
    pending_.clear();
  }

  AtomicFile& file_;
  ThreadPool threads_;
  std::string pending_;
  uLong checksum_ = 0;
  Index length_ = 0;
};

}  // namespace

void appendArray(AtomicFile& file, const StackInfo& info, const VolumeFeed& feed, const ArrayOutput& output) {
  const auto visitAll = [&](const PlaneVisitor& visit) {
    for (Index first = 0; first < info.shape.planes(); first += info.shape.z) {
      const PlanePosition volume = planePosition(output.order, info.shape, first);
      feed(volume.t, volume.c, visit);
    }
  };
  if (!output.gzip) {
    file.append(output.prefix);
    visitAll([&](Index, const PlaneView& plane) { writeSamples(file, file.size(), plane); });
    return;
  }
  GzipWriter gzip(file);
  gzip.append(output.prefix);
  visitAll([&](Index, const PlaneView& plane) {
    for (Index y = 0; y < plane.height; ++y)
      gzip.append(std::string_view(plane.row<char>(y), plane.rowBytes()));
  });
  gzip.finish();
}

}  // namespace lamina::io
