#include "io/arrays/chunked_source.h"

#include "io/limits.h"
#include "io/opening.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/raw_source.h"

namespace lamina::io {
namespace {

constexpr Index kMaxChunkBytes = Index{1} << 32;
constexpr Index kLeastCacheBytes = Index{32} << 20;
/// The most that is kept for the sake of one plane. The cache holds two such layers at most.
constexpr Index kLayerBytes = Index{512} << 20;

Index checkedChunkBytes(const std::filesystem::path& path, const Shape& chunk, SampleType type) {
  const Index bytes = checkedProduct({chunk.t, chunk.c, chunk.z, chunk.y, chunk.x, sampleBytes(type)});
  if (bytes > 0 && bytes <= kMaxChunkBytes) return bytes;
  throw fileError(path, "claims chunks that are empty or beyond the limit of ", formatBytes(kMaxChunkBytes),
                  ". If it is not damaged, save it with smaller chunks.");
}

template <class Combine>
Shape combineLengths(const Shape& a, const Shape& b, Combine combine) {
  return {combine(a.t, b.t), combine(a.c, b.c), combine(a.z, b.z), combine(a.y, b.y), combine(a.x, b.x)};
}

}  // namespace

Shape unbrokenChunk(Shape shape, SampleType type, const std::string& axes) {
  // A run of whole columns must be wide enough to be copied into rows at speed.
  const bool transposed = axes.find('X') < axes.find('Y');
  Index room = (Index{transposed ? 32 : 1} << 20) / sampleBytes(type);
  for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
    Index& length = lengthOf(shape, *axis);
    length = std::clamp<Index>(room, 1, length);
    room /= length;
  }
  return shape;
}

ChunkedSource::ChunkedSource(const std::filesystem::path& path, StackInfo info, ChunkLayout layout)
    : StoredSource(path, std::move(info),
                   planeOrderOf(layout.listed_axes.empty() ? layout.axes : layout.listed_axes)),
      path_(path),
      layout_(std::move(layout)),
      chunk_bytes_(checkedChunkBytes(path, layout_.chunk, this->info().type)),
      grid_(combineLengths(this->info().shape, layout_.chunk, divideUp)),
      held_(
          combineLengths(this->info().shape, layout_.chunk, [](Index a, Index b) { return std::min(a, b); })),
      steps_(stepsOf(layout_.chunk, this->info().type, layout_.axes)),
      run_planes_(std::clamp<Index>(kLayerBytes / this->info().planeBytes(), 1, held_.planes())),
      regroups_(run_planes_ < held_.planes() || held_ != layout_.chunk || !layout_.axes.ends_with('X')),
      cache_(cacheCapacity()) {}

Index ChunkedSource::cacheCapacity() const {
  constexpr Index kEntryBytes = 256;
  const Index piece_bytes = run_planes_ * held_.y * held_.x * sampleBytes(info().type) + kEntryBytes;
  const Index least = divideUp(kLeastCacheBytes, piece_bytes);
  if (held_.planes() == 1) return least;
  // A layer for each channel that is shown together, and one for the threads that are ahead of the others.
  const Index layer = grid_.y * grid_.x;
  const Index most = std::max(2 * kLayerBytes / piece_bytes, std::min(layer, 8 * kLayerBytes / piece_bytes));
  return std::max(least, std::min(layer * (grid_.c + 1), most));
}

Index ChunkedSource::planeInChunk(const Box& slice) const {
  const Shape& chunk = layout_.chunk;
  return planeIndex("TCZ", held_, {slice.t % chunk.t, slice.c % chunk.c, slice.z.begin % chunk.z});
}

Index ChunkedSource::keyOf(const Shape& place, Index run) const {
  const Index layer = planeIndex("TCZ", grid_, {place.t, place.c, place.z});
  return run * grid_.voxels() + (layer * grid_.y + place.y) * grid_.x + place.x;
}

Piece ChunkedSource::makePiece(const Shape& place, Index run) const {
  Piece chunk = damaged_.contains(keyOf(place, 0)) ? nullptr : decode(place);
  if (!chunk || !regroups_) return chunk;
  const Index row_bytes = held_.x * sampleBytes(info().type);
  const Index planes = std::min(run_planes_, held_.planes() - run * run_planes_);
  Piece piece = newPiece(planes * held_.y * row_bytes);
  for (Index i = 0; i < planes; ++i) {
    const auto [t, c, z] = planePosition("TCZ", held_, run * run_planes_ + i);
    gatherSamples(chunk.get() + t * steps_.t + c * steps_.c + z * steps_.z, steps_.y, steps_.x,
                  {piece.get() + i * held_.y * row_bytes, row_bytes, held_.y, held_.x, info().type});
  }
  return piece;
}

void ChunkedSource::readPart(const Shape& place, const Box& slice, const PlaneView& into) const {
  const Index top = place.y * layout_.chunk.y;
  const Index left = place.x * layout_.chunk.x;
  const Range y = slice.y.within({top, top + held_.y});
  const Range x = slice.x.within({left, left + held_.x});
  const PlaneView part = into.region({y.begin - slice.y.begin, y.end - slice.y.begin},
                                     {x.begin - slice.x.begin, x.end - slice.x.begin});
  const Index plane = planeInChunk(slice);
  const Index run = plane / run_planes_;
  const Piece piece = cache_.get(keyOf(place, run), [&] { return makePiece(place, run); });
  if (!piece) {
    const auto is_zero = [](std::byte value) { return value == std::byte{0}; };
    if (std::ranges::all_of(layout_.fill, is_zero)) return clearPlane(part);
    return gatherSamples(layout_.fill.data(), 0, 0, part);
  }
  const Index bytes = sampleBytes(into.type);
  const Index row_bytes = regroups_ ? held_.x * bytes : steps_.y;
  const auto [t, c, z] = planePosition("TCZ", held_, plane);
  const Index start =
      regroups_ ? plane % run_planes_ * held_.y * row_bytes : t * steps_.t + c * steps_.c + z * steps_.z;
  gatherSamples(piece.get() + start + (y.begin - top) * row_bytes + (x.begin - left) * bytes, row_bytes,
                bytes, part);
  convertByteOrder(part, layout_.byte_order);
}

void ChunkedSource::readSlice(const Box& slice, const PlaneView& into) const {
  checkUnchanged(slice);
  const Shape& chunk = layout_.chunk;
  const Index run = planeInChunk(slice) / run_planes_;
  // Threads that read neighbouring planes want the same chunks. Each goes on to one that no other decodes.
  std::vector<Shape> later;
  Shape place{slice.t / chunk.t, slice.c / chunk.c, slice.z.begin / chunk.z};
  for (place.y = slice.y.begin / chunk.y; place.y * chunk.y < slice.y.end; ++place.y) {
    for (place.x = slice.x.begin / chunk.x; place.x * chunk.x < slice.x.end; ++place.x) {
      if (cache_.busy(keyOf(place, run))) {
        later.push_back(place);
      } else {
        readPart(place, slice, into);
      }
    }
  }
  for (const Shape& awaited : later) readPart(awaited, slice, into);
}

void ChunkedSource::verify(const std::vector<std::shared_ptr<ChunkedSource>>& sources, Opening& opening) {
  // Fetching a chunk at all costs about as much as decoding this many bytes.
  constexpr Index kFetchBytes = 8192;
  Index bytes = 0;
  for (const auto& source : sources) {
    bytes = checkedSum({bytes, checkedProduct({source->grid_.voxels(), source->chunk_bytes_ + kFetchBytes})});
  }
  if (!opening.verifies(bytes)) return;
  for (const auto& source : sources) source->findDamage(opening);
}

void ChunkedSource::findDamage(Opening& opening) {
  // A sparse array may have any number of chunks that are not stored.
  constexpr Index kMostChecked = Index{1} << 20;
  if (grid_.voxels() > kMostChecked) {
    opening.warn(aboutFile(
        path_, "has too many chunks to check them all. A damaged one is an error when it is read."));
    return;
  }
  std::string first_cause;
  for (Index key = 0; key < grid_.voxels(); ++key) {
    opening.job().report("check", static_cast<double>(key) / static_cast<double>(grid_.voxels()));
    const auto [t, c, z] = planePosition("TCZ", grid_, key / (grid_.y * grid_.x));
    try {
      cache_.get(key, [&, place = Shape{t, c, z, key / grid_.x % grid_.y, key % grid_.x}] {
        return makePiece(place, 0);
      });
    } catch (const Error& failure) {
      if (!opening.allowsPartial()) {
        throw Error(concat(failure.what(), " With --allow-partial the rest is opened."));
      }
      if (damaged_.empty()) first_cause = failure.what();
      damaged_.insert(key);
    }
  }
  if (damaged_.empty()) return;
  opening.warn(aboutFile(path_, damaged_.size(), " of its ", grid_.voxels(),
                         " chunks are truncated or damaged, and are left blank. The first: ", first_cause));
}

}  // namespace lamina::io
