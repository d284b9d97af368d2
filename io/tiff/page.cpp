#include "io/tiff/page.h"

#include "core/thread_pool.h"
#include "io/limits.h"
#include "io/planes.h"
#include "io/tiff/codec.h"
#include "io/tiff/libtiff.h"
#include "io/tiff/samples.h"

namespace lamina::io::tiff {
namespace {

/// Decoding this much takes far longer than starting a thread.
constexpr Index kBytesPerThread = Index{4} << 20;
constexpr Index kChunksPerCheck = 65536;

}  // namespace

struct Page::Request {
  /// Among the samples of a chunk.
  Index sample = 0;
  Range y{};
  Range x{};
  PlaneView into{};

  /// What `count` chunks, one below the other, give to the request.
  struct Share {
    /// Within the first chunk.
    Index y = 0;
    Index x = 0;
    PlaneView into{};
  };

  Share shareOf(const Layout& layout, Index chunk, Index count = 1) const {
    const Index top = chunk / layout.chunksAcross() % layout.chunksDown() * layout.chunk_height;
    const Index left = chunk % layout.chunksAcross() * layout.chunk_width;
    const Range rows = y.within({top, top + count * layout.chunk_height});
    const Range columns = x.within({left, left + layout.chunk_width});
    return {rows.begin - top, columns.begin - left,
            into.region({rows.begin - y.begin, rows.end - y.begin},
                        {columns.begin - x.begin, columns.end - x.begin})};
  }
};

Page::Page(Directory directory, bool lsm, Index shift)
    : directory_(std::move(directory)),
      layout_(readLayout(directory_, lsm)),
      lsm_(lsm),
      shift_(shift),
      offsets_tag_(directory_.has(Tag::TileOffsets) ? Tag::TileOffsets : Tag::StripOffsets),
      counts_tag_(directory_.has(Tag::TileOffsets) ? Tag::TileByteCounts : Tag::StripByteCounts) {}

Index Page::firstOffset() const {
  return directory_.integer(offsets_tag_, 0);
}

std::vector<Page::Chunk> Page::chunks(Range which) const {
  const std::vector<Index> offsets = directory_.integers(offsets_tag_, which);
  const bool compressed = layout_.compression != Compression::None;
  // Old writers leave out the length of a lone strip, or get it wrong.
  const bool lone = layout_.chunkCount() == 1 && !layout_.tiled;
  const bool counted = directory_.has(counts_tag_) && (compressed || !lone || layout_.rendered);
  const std::vector<Index> counts = counted ? directory_.integers(counts_tag_, which) : std::vector<Index>();
  const Index wraps_below = lsm_ && directory_.file().size() >> 32 > 0 ? firstOffset() : 0;

  std::vector<Chunk> found(which.size());
  for (Index i = 0; i < which.size(); ++i) {
    Chunk& chunk = found[i];
    chunk.index = which.begin + i;
    chunk.offset = checkedSum({offsets[i], shift_, offsets[i] < wraps_below ? Index{1} << 32 : 0});
    chunk.bytes = counted ? counts[i] : decodedBytes(chunk.index);
    if (compressed && (lsm_ || !counted)) {
      // LSM gives the length before compression, which LZW can exceed by half.
      const Index rest = std::max<Index>(directory_.file().size() - chunk.offset, 0);
      chunk.bytes = std::min(2 * decodedBytes(chunk.index) + 16, rest);
    } else if (!compressed) {
      chunk.bytes = std::min(chunk.bytes, decodedBytes(chunk.index));
    }
  }
  return found;
}

bool Page::sound(const Chunk& chunk) const {
  const Index needed = decodedBytes(chunk.index) / (layout_.rendered ? 3 : 1);
  if (sparse(chunk)) return needed <= kMaxMetadataBytes;
  return chunk.offset >= 8 && chunk.bytes > 0 && directory_.file().holds(chunk.offset, chunk.bytes) &&
         needed <= mostDecodedBytes(layout_.compression, chunk.bytes);
}

bool Page::whole() const {
  const Index count = layout_.chunkCount();
  if (directory_.count(offsets_tag_) < count) return false;
  if (directory_.has(counts_tag_) ? directory_.count(counts_tag_) < count : directory_.cut()) return false;
  for (Index first = 0; first < count; first += kChunksPerCheck) {
    for (const Chunk& chunk : chunks({first, std::min(first + kChunksPerCheck, count)})) {
      if (!sound(chunk)) return false;
    }
  }
  return true;
}

std::optional<Range> Page::run() const {
  if (layout_.compression != Compression::None || layout_.tiled || !whole()) return std::nullopt;
  const std::vector<Chunk> all = chunks({0, layout_.chunkCount()});
  Range bytes{all[0].offset, all[0].offset};
  for (const Chunk& chunk : all) {
    if (chunk.offset != bytes.end) return std::nullopt;
    bytes.end += chunk.bytes;
  }
  return bytes;
}

void Page::read(Index sample, Range y, Range x, const PlaneView& into) const {
  if (layout_.rendered) {
    Libtiff(directory_.file(), directory_.offset()).render(layout_.height, layout_.width, sample, y, x, into);
    return;
  }
  const Index across = layout_.chunksAcross();
  const Index top = layout_.planar ? sample * layout_.chunksDown() : 0;
  const Range columns{x.begin / layout_.chunk_width, divideUp(x.end, layout_.chunk_width)};
  std::vector<Chunk> wanted = chunks({(top + y.begin / layout_.chunk_height) * across,
                                      (top + divideUp(y.end, layout_.chunk_height)) * across});
  std::erase_if(wanted, [&](const Chunk& chunk) { return !columns.contains(chunk.index % across); });

  const Request request{layout_.planar ? 0 : sample, y, x, into};
  for (const Chunk& chunk : wanted) {
    if (!sound(chunk)) throw directory_.file().damaged("some of its pixels are missing");
    if (sparse(chunk)) clearPlane(request.shareOf(layout_, chunk.index).into);
  }
  std::erase_if(wanted, [&](const Chunk& chunk) { return sparse(chunk); });
  if (layout_.plain()) {
    readPlain(request, wanted);
    return;
  }
  const Index count = std::ssize(wanted);
  const Index worthwhile = std::min(checkedProduct({count, decodedBytes(0)}) / kBytesPerThread, count);
  if (worthwhile < 2) {
    readCoded(request, wanted);
    return;
  }
  const Index parts = std::min<Index>(worthwhile, availableCores());
  ThreadPool(static_cast<int>(parts)).forEach(parts, [&](Index part) {
    const Index first = part * count / parts;
    readCoded(request, std::span(wanted).subspan(first, (part + 1) * count / parts - first));
  });
}

void Page::readPlain(const Request& request, std::span<const Chunk> wanted) const {
  const Index bytes = sampleBytes(layout_.type);
  const Index pixel_bytes = layout_.chunkSamples() * bytes;
  const Index row_bytes = layout_.chunkRowBytes();
  while (!wanted.empty()) {
    // Strips that follow each other in the file are read as one.
    Index count = 1;
    while (!layout_.tiled && count < std::ssize(wanted) &&
           wanted[count].offset == wanted[count - 1].offset + wanted[count - 1].bytes) {
      ++count;
    }
    const Request::Share share = request.shareOf(layout_, wanted[0].index, count);
    const Index offset =
        wanted[0].offset + share.y * row_bytes + share.x * pixel_bytes + request.sample * bytes;
    readSamples(directory_.file(), offset, row_bytes, pixel_bytes, share.into);
    wanted = wanted.subspan(count);
  }
  convertByteOrder(request.into, directory_.order());
}

void Page::readCoded(const Request& request, std::span<const Chunk> wanted) const {
  Decoder decoder(directory_, layout_);
  Buffer stored_buffer;
  Buffer rows_buffer;
  for (const Chunk& chunk : wanted) {
    const std::span<std::byte> stored = stored_buffer.take(chunk.bytes);
    directory_.file().read(chunk.offset, stored);

    const Request::Share share = request.shareOf(layout_, chunk.index);
    const bool in_place = !layout_.packed() && share.into.contiguous() &&
                          std::ssize(bytesOf(share.into)) == decodedBytes(chunk.index);
    const std::span<std::byte> rows =
        in_place ? bytesOf(share.into) : rows_buffer.take(decodedBytes(chunk.index));
    decoder.decode(stored, rows);
    restoreSamples(rows, layout_, directory_.order());
    if (!in_place)
      takeSamples(rows, layout_, directory_.order(), request.sample, share.y, share.x, share.into);
  }
}

}  // namespace lamina::io::tiff
