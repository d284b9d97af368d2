#include "io/sequence/sequence_source.h"

#include "io/plane_order.h"
#include "io/planes.h"
#include "io/sequence/members.h"

namespace lamina::io::sequence {
namespace {

constexpr Index kMostOpenFiles = 32;
/// An open picture may hold all its pixels.
constexpr Index kMostHeldBytes = Index{1} << 27;

}  // namespace

std::shared_ptr<const Source> OpenMembers::sourceOf(const Cell& cell, const Shape& shape, SampleType type) {
  if (std::shared_ptr<const Source> source = recall(cell)) return source;
  const std::vector<Series> series = reopenMember(cell.stamp, allow_partial_).series;
  std::shared_ptr<const Source> source =
      cell.series < std::ssize(series) ? series[cell.series].source : nullptr;
  if (!source || source->info().shape != shape || source->info().type != type) {
    throw changedError(cell.stamp.path);
  }
  remember(cell, source);
  return source;
}

std::shared_ptr<const Source> OpenMembers::recall(const Cell& cell) {
  const std::scoped_lock lock(mutex_);
  const auto entry = std::ranges::find_if(entries_, [&](const Entry& open) {
    return open.series == cell.series && open.path.native() == cell.stamp.path.native();
  });
  if (entry == entries_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, entry);
  return entry->source;
}

void OpenMembers::remember(const Cell& cell, std::shared_ptr<const Source> source) {
  const Index slice_bytes = source->info().planeBytes() * source->info().shape.c;
  const Index room = std::clamp<Index>(kMostHeldBytes / slice_bytes, 1, kMostOpenFiles);
  const std::scoped_lock lock(mutex_);
  entries_.push_front({cell.stamp.path, cell.series, std::move(source)});
  while (std::ssize(entries_) > room) entries_.pop_back();
}

SequenceSource::SequenceSource(const std::filesystem::path& path, StackInfo info, const Shape& cell_shape,
                               std::vector<Cell> cells, std::shared_ptr<OpenMembers> members)
    : StoredSource(path, std::move(info), "TZC"),
      cell_shape_(cell_shape),
      cells_(std::move(cells)),
      members_(std::move(members)) {}

void SequenceSource::readSlice(const Box& slice, const PlaneView& into) const {
  const Shape& all = info().shape;
  const Shape& one = cell_shape_;
  const Shape counts{all.t / one.t, all.c / one.c, all.z / one.z};
  const Cell& cell =
      cells_[planeIndex("TCZ", counts, {slice.t / one.t, slice.c / one.c, slice.z.begin / one.z})];
  if (cell.stamp.path.empty()) {
    clearPlane(into);
    return;
  }
  const Box box{slice.t % one.t, slice.c % one.c, {}, slice.y, slice.x};
  members_->sourceOf(cell, one, into.type)->read(box.slice(slice.z.begin % one.z), into);
}

}  // namespace lamina::io::sequence
