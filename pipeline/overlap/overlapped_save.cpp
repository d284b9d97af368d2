#include "pipeline/overlap/overlapped_save.h"

#include "pipeline/passes.h"

namespace lamina {
namespace {

/// What the budget has beyond the least that gives the node exactly. So what is set aside changes no result.
Index spareBytes(const SlabPool& pool, const Node& node) {
  const Shape& shape = node.info.shape;
  for (const Thrift thrift : {Thrift::None, Thrift::Exact}) {
    Demand demand(pool, thrift);
    Index least = 0;
    for (Index c = 0; c < shape.c; ++c) least = std::max(least, demand.leastToScan(node, shape.volume(0, c)));
    if (least <= pool.use().budget_bytes) return pool.use().budget_bytes - least;
  }
  return 0;
}

}  // namespace

OverlappedSave::OverlappedSave(Evaluator& evaluator, const Node& node, bool one_pass, SaveThread::Save save,
                               const Job& job)
    : evaluator_(evaluator),
      holdings_(*evaluator.holdings_),
      node_(node),
      writer_(*holdings_.backend, node.info.shape, std::move(save), job.stop),
      job_{writer_.stop(), job.progress} {
  // A GPU would take a gigabyte as one piece, and leave nothing to overlap.
  constexpr Index kMostPieceVoxels = Index{1} << 26;
  const Shape& shape = node.info.shape;
  const Index stage_bytes = spareBytes(holdings_.pool, node) / 6;

  const Box slice = shape.volume(0, 0).slice(0);
  const Index slice_bytes = holdings_.pool.bytesFor({slice, node.info.type});
  const Index piece_voxels = std::min(holdings_.backend->pieceVoxels(), kMostPieceVoxels);
  kept_slices_ = std::min(stage_bytes / slice_bytes, divideUp(piece_voxels, slice.voxels()));
  holdings_.limits.set_aside_bytes = kept_slices_ * slice_bytes;
  if (!one_pass) return;
  reader_.emplace(holdings_, stage_bytes, job_.stop);
  holdings_.limits.set_aside_bytes += stage_bytes;
  holdings_.limits.piece_voxels = piece_voxels;
}

OverlappedSave::~OverlappedSave() {
  holdings_.limits = {};
}

void OverlappedSave::run(const std::function<void()>& last_work) {
  try {
    computeVolumes();
    holdings_.limits = {};
    if (last_work) last_work();
  } catch (const Cancelled&) {
    writer_.throwIfFailed();
    throw;
  }
  writer_.finish();
}

void OverlappedSave::computeVolumes() {
  const Shape& shape = node_.info.shape;
  Passes passes(evaluator_, node_, job_);
  for (Index number = 0; number < shape.t * shape.c; ++number) {
    const Box volume = writer_.awaitVolume(number);
    const Job part = passes.prepare(volume.t, volume.c);
    evaluator_.scan(
        node_, volume, [&](const Block& block) { handOver(block, part); }, part);
  }
}

void OverlappedSave::handOver(const Block& block, const Job& job) {
  const Shape& shape = node_.info.shape;
  const Index before_volume = computed_slices_ - block.box.z.begin;
  computed_slices_ += block.box.z.size();
  piece_depth_ = std::max(piece_depth_, block.box.z.size());
  writer_.add(block, computed_slices_ == shape.planes() ? 0 : kept_slices_, [&](Index written) {
    job.report("save", static_cast<double>(std::max<Index>(0, written - before_volume)) / shape.z);
  });
  if (!reader_) return;
  reader_->collect();
  const std::optional<Box> now = pieceFrom(computed_slices_);
  if (!now) return;
  if (const std::optional<Box> next = pieceFrom(computed_slices_ + now->z.size()))
    reader_->begin(node_, *now, *next);
}

std::optional<Box> OverlappedSave::pieceFrom(Index slice) const {
  const Index depth = node_.info.shape.z;
  std::optional<Box> box = writer_.volume(slice / depth);
  if (box) box->z = Range{slice % depth, slice % depth + piece_depth_}.within(box->z);
  return box;
}

}  // namespace lamina
