#include "io/arrays/inflate.h"

#include <zlib.h>

#include "io/arrays/piece_cache.h"
#include "io/decompress.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/raw_source.h"

namespace lamina::io {
namespace {

constexpr std::string_view kGzipMagic = "\x1F\x8B\x08";
constexpr int kEitherWrapper = MAX_WBITS + 32;
constexpr int kNoWrapper = -MAX_WBITS;

bool isGzipAt(const File& file, Index offset) {
  return file.holds(offset, 3) && file.readBlock(offset, 3) == kGzipMagic;
}

/// A place in a deflate stream. A copy goes on from the same place, with the checksum so far.
class Inflater {
 public:
  enum class State : std::uint8_t { Going, Ended, Cut, Broken };

  Inflater(const File& file, Index offset, int wrapper) : file_(file), offset_(offset) {
    if (inflateInit2(&stream_, wrapper) != Z_OK) throw std::bad_alloc();
  }
  Inflater(const Inflater& other) : file_(other.file_), offset_(other.offset_), state_(other.state_) {
    if (inflateCopy(&stream_, const_cast<z_stream*>(&other.stream_)) != Z_OK) throw std::bad_alloc();
  }
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater() { inflateEnd(&stream_); }

  State state() const { return state_; }

  /// Returns how many bytes it gave, which is short only if the state is no longer Going.
  Index read(std::span<std::byte> into) {
    const Index block_bytes = std::clamp<Index>(std::ssize(into), 4096, Index{1} << 16);
    Index done = 0;
    while (done < std::ssize(into) && state_ == State::Going) {
      std::string block = file_.readBlock(offset_, std::min(block_bytes, file_.size() - offset_));
      const Index room = std::min(std::ssize(into) - done, Index{1} << 30);
      stream_.next_in = reinterpret_cast<Bytef*>(block.data());
      stream_.avail_in = block.size();
      stream_.next_out = reinterpret_cast<Bytef*>(&into[done]);
      stream_.avail_out = room;
      const int result = inflate(&stream_, Z_NO_FLUSH);
      offset_ += std::ssize(block) - stream_.avail_in;
      done += room - stream_.avail_out;
      advance(result);
    }
    return done;
  }

  /// Reads a little further, which takes in the checksum if the stream is about to end.
  void finish() {
    std::array<std::byte, 4096> rest{};
    read(rest);
  }

 private:
  void advance(int result) {
    if (result == Z_MEM_ERROR) throw std::bad_alloc();
    if (result == Z_STREAM_END && isGzipAt(file_, offset_)) {
      inflateReset(&stream_);  // A gzip file may be several, one after the other.
    } else if (result != Z_OK) {
      state_ = result == Z_STREAM_END ? State::Ended : result == Z_BUF_ERROR ? State::Cut : State::Broken;
    }
  }

  const File& file_;
  Index offset_;
  State state_ = State::Going;
  z_stream stream_{};
};

std::string inflateUpTo(const File& file, Index offset, Index bytes, int wrapper) {
  Inflater inflater(file, offset, wrapper);
  std::string content;
  while (std::ssize(content) < bytes && inflater.state() == Inflater::State::Going) {
    const Index done = std::ssize(content);
    content.resize(std::min(bytes, done + (Index{1} << 20)));
    content.resize(done + inflater.read(std::as_writable_bytes(std::span(content)).subspan(done)));
  }
  return content;
}

/// The content is cut into segments. An Inflater is kept for the start of each that has been reached, so that
/// from then on it can be inflated alone, and by any thread.
class DeflatedStream final : public Stream {
 public:
  DeflatedStream(std::shared_ptr<const File> file, Index offset, Index bytes)
      : file_(std::move(file)),
        bytes_(bytes),
        segment_bytes_(std::max(Index{1} << 20, bytes / kMostSegments)),
        cache_(std::max<Index>((Index{16} << 20) / segment_bytes_, 2)) {
    starts_.push_back(std::make_unique<Inflater>(*file_, offset, kEitherWrapper));
  }

  Index size() const override { return bytes_; }
  void checkUnchanged() const override { file_->checkUnchanged(); }

  void read(Index offset, std::span<std::byte> into) const override {
    for (Index done = 0; done < std::ssize(into);) {
      const Index index = (offset + done) / segment_bytes_;
      const Index within = (offset + done) % segment_bytes_;
      const Index count = std::min(segment_bytes_ - within, std::ssize(into) - done);
      for (Index last = lastStart(); last < index; last = lastStart()) segment(last);
      std::memcpy(&into[done], segment(index).get() + within, count);
      done += count;
    }
  }

  /// Inflates everything, reports damage, and shrinks to what is there.
  void scan(Opening& opening) {
    Inflater inflater(*starts_.front());
    Index done = 0;
    for (Index index = 0; done < bytes_ && inflater.state() == Inflater::State::Going; ++index) {
      opening.job().report("check", static_cast<double>(done) / static_cast<double>(bytes_));
      if (index > 0) starts_.push_back(std::make_unique<Inflater>(inflater));
      cache_.get(index, [&] {
        Piece piece = newPiece(segmentBytes(index));
        done += inflater.read(std::span(piece.get(), segmentBytes(index)));
        return piece;
      });
    }
    inflater.finish();
    if (inflater.state() == Inflater::State::Broken) {
      opening.reportDamage(file_->path(), "is damaged: its compressed data fails its checks",
                           "Values may be wrong");
    } else if (inflater.state() == Inflater::State::Cut && done == bytes_) {
      opening.reportDamage(file_->path(), "is truncated: its checksum is missing",
                           "All its planes are there");
    }
    bytes_ = done;
    scanned_ = true;
  }

 private:
  /// An Inflater takes 40 kB.
  static constexpr Index kMostSegments = 1024;

  Index segmentBytes(Index index) const { return std::min(segment_bytes_, bytes_ - index * segment_bytes_); }

  Index lastStart() const {
    const std::scoped_lock lock(mutex_);
    return std::ssize(starts_) - 1;
  }

  Piece segment(Index index) const {
    return cache_.get(index, [&] {
      std::unique_lock lock(mutex_);
      auto inflater = std::make_unique<Inflater>(*starts_[index]);
      lock.unlock();
      Piece piece = newPiece(segmentBytes(index));
      const bool whole = inflater->read(std::span(piece.get(), segmentBytes(index))) == segmentBytes(index);
      if (scanned_ && whole) return piece;
      if ((index + 1) * segment_bytes_ >= bytes_) inflater->finish();
      if (!whole || inflater->state() == Inflater::State::Broken ||
          inflater->state() == Inflater::State::Cut) {
        throw file_->damaged("its compressed data ends too soon or fails its checks");
      }
      lock.lock();
      if (index + 1 == std::ssize(starts_)) starts_.push_back(std::move(inflater));
      return piece;
    });
  }

  std::shared_ptr<const File> file_;
  Index bytes_;
  Index segment_bytes_;
  bool scanned_ = false;
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Inflater>> starts_;
  mutable PieceCache cache_;
};

}  // namespace

Index gzipTrailerLength(const File& file) {
  return file.readNumber<std::uint32_t>(file.size() - 4, std::endian::little);
}

std::shared_ptr<const Stream> openDeflated(const std::shared_ptr<const File>& file, const Deflated& where,
                                           Opening& opening) {
  const Index offset = std::clamp<Index>(where.offset, 0, file->size());
  const Index most_bytes = checkedProduct({file->size() - offset, kBestDeflateRatio});
  if (where.bytes > most_bytes) {
    opening.reportDamage(file->path(),
                         "is truncated or damaged: its header claims more than the file can hold",
                         "Only its start can be read");
  }
  auto stream = std::make_shared<DeflatedStream>(file, offset, std::min(where.bytes, most_bytes));
  const bool seems_whole = isGzipAt(*file, offset)
                               ? gzipTrailerLength(*file) == where.bytes % (Index{1} << 32)
                               : where.stored_bytes && file->holds(offset, *where.stored_bytes);
  if (!seems_whole || opening.verifies(where.bytes)) stream->scan(opening);
  return stream;
}

std::string inflateBare(const File& file, Index offset, Index bytes) {
  return inflateUpTo(file, offset, bytes, kNoWrapper);
}

std::string leadingBytes(const File& file, Index bytes) {
  bytes = std::clamp<Index>(bytes, 0, kMaxMetadataBytes / 8);
  return isGzipAt(file, 0) ? inflateUpTo(file, 0, bytes, kEitherWrapper)
                           : file.readBlock(0, std::min(bytes, file.size()));
}

std::shared_ptr<const Stream> contentOf(const std::shared_ptr<const File>& file, Index bytes,
                                        Opening& opening) {
  return isGzipAt(*file, 0) ? openDeflated(file, {.bytes = bytes}, opening) : fileStream(file);
}

std::shared_ptr<const Source> openContent(const std::shared_ptr<const File>& file, StackInfo info,
                                          const RawLayout& layout, Opening& opening) {
  checkLimits(file->path(), info.shape, info.type);
  if (!isGzipAt(*file, 0)) warnOfSurplus(*file, info, layout.offset, opening);
  if (!isGzipAt(*file, 0) && layout.axes.find("YX") != std::string::npos) {
    return openRaw(file, std::move(info), layout, opening);
  }
  std::shared_ptr<const Stream> content = contentOf(file, checkedSum({layout.offset, info.bytes()}), opening);
  return openStream(file->path(), std::move(content), std::move(info), layout, opening);
}

}  // namespace lamina::io
