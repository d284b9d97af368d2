#include "pipeline/views/tiles.h"

#include <bit>

#include "core/text.h"
#include "ops/kernels/block_mean.h"
#include "pipeline/evaluator.h"

namespace lamina::views {
namespace {

/// A tile is made from this many rows, which suits the tiles of most files, and has at most as many columns.
constexpr Index kTileSide = 512;
/// The most columns that it is made from, unless it would then be narrower than a block can be.
constexpr Index kTileInputColumns = 4096;
/// Up to this reduction, tiles are wide enough to be merged into coarser ones.
constexpr Index kMostMerged = kTileInputColumns / kColumnAlignment;

Index powerOfTwoWithin(Index number) {
  return static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(std::max<Index>(1, number))));
}

Cells tileFor(Sampling sampling) {
  return {powerOfTwoWithin(kTileSide / sampling.rows),
          powerOfTwoWithin(std::clamp(kTileInputColumns / sampling.columns, kColumnAlignment, kTileSide))};
}

/// The most voxels to make tiles from at once. Wide bands matter where a file is compressed by rows.
Index bandVoxels(const Node& level, Index budget_bytes) {
  constexpr Index kBudgetBytesPerComputedVoxel = 64;
  if (level.source) return std::min(Index{1} << 25, budget_bytes / 6 / sampleBytes(level.info.type));
  return std::min(Index{1} << 23, budget_bytes / kBudgetBytesPerComputedVoxel);
}

}  // namespace

bool isHuge(const StackInfo& stack, Index budget_bytes) {
  constexpr Index kMostChannelsCounted = 8;
  const Index voxels = stack.shape.y * stack.shape.x;
  const Index bytes = stack.planeBytes() * std::min(stack.shape.c, kMostChannelsCounted);
  return voxels > Index{1} << 27 || (voxels > Index{1} << 24 && bytes > budget_bytes / 8);
}

Window overviewOf(const Shape& shape) {
  constexpr Index kLeastSamples = 768;
  return {shape.y, shape.x, {0, shape.y}, {0, shape.x}, divideUp(std::max(shape.y, shape.x), kLeastSamples)};
}

TiledWindow::TiledWindow(Evaluator& evaluator, const std::vector<Seen>& seen, Index t, Index z,
                         const Window& window, Index room_bytes)
    : evaluator_(evaluator) {
  chooseSampling(seen, window, room_bytes);
  for (const Seen& one : seen) {
    Sheet& sheet = sheets_.emplace_back(sheetOf(one, t, z, room_bytes / std::ssize(seen)));
    evaluator_.favour(*sheet.tiles);
    findTiles(sheet);
  }
}

void TiledWindow::chooseSampling(const std::vector<Seen>& seen, const Window& window, Index room_bytes) {
  const Shape& shape = seen.front().node->info.shape;
  const std::vector<Reduced> levels = levelsOf(seen.front());
  const bool all_have_levels =
      std::ranges::all_of(seen, [](const Seen& one) { return levelsOf(one).size() > 1; });
  Index sample_bytes = 0;
  for (const Seen& one : seen) sample_bytes += sampleBytes(one.node->info.type);

  const auto take = [&](Index coarseness, Index most_reduced) {
    if (!all_have_levels) coarseness = std::min(coarseness, BlockMean::kLargestFactor);
    Zyx<Index> from{1, 1, 1};
    for (const Reduced& level : levels) {
      if (std::max(level.factor.y, level.factor.x) <= coarseness) from = level.factor;
    }
    const auto grown = [&](Index factor, Index length) {
      return factor * powerOfTwoWithin(std::min(std::min(coarseness, length) / factor, most_reduced));
    };
    sampling_ = {grown(from.y, shape.y), grown(from.x, shape.x)};
    y_ = samplesOver(window.y, sampling_.rows, shape.y);
    x_ = samplesOver(window.x, sampling_.columns, shape.x);
  };
  Index coarseness = std::min(window.coarseness, overviewOf(shape).coarseness);
  take(coarseness, kMostMerged);
  while (y_.size() * x_.size() * sample_bytes > room_bytes && coarseness < std::max(shape.y, shape.x)) {
    take(coarseness *= 2, BlockMean::kLargestFactor);
  }
  coarsened_ = std::max(sampling_.rows, sampling_.columns) > window.coarseness;
}

TiledWindow::Sheet TiledWindow::sheetOf(const Seen& seen, Index t, Index z, Index copy_bytes) const {
  constexpr Index kMostSamplesInCopy = Index{1} << 25;
  Sheet sheet{.centres = takesCentres(seen)};
  for (const Reduced& level : levelsOf(seen)) {
    if (sampling_.rows % level.factor.y == 0 && sampling_.columns % level.factor.x == 0) sheet.level = level;
  }
  const StackInfo& info = sheet.level.node->info;
  sheet.slice = info.shape.volume(t, seen.c).slice(std::min(z / sheet.level.factor.z, info.shape.z - 1));
  sheet.sampling = {sampling_.rows / sheet.level.factor.y, sampling_.columns / sheet.level.factor.x};

  // The tiles are as fine as they can be while there is room for all of the plane.
  const Index most_samples = std::min(kMostSamplesInCopy, copy_bytes / sampleBytes(info.type));
  while (sheet.sampling.rows % 2 == 0 && sheet.sampling.columns % 2 == 0) {
    const Sampling finer{sheet.sampling.rows / 2, sheet.sampling.columns / 2};
    const Cells tile = tileFor(finer);
    const Index merged = 2 * sheet.merged;
    if (tile.rows < merged || tile.columns < merged * kColumnAlignment ||
        (info.shape.y / finer.rows) * (info.shape.x / finer.columns) > most_samples)
      break;
    sheet.sampling = finer;
    sheet.merged = merged;
  }
  sheet.cells = tileFor(sheet.sampling);
  sheet.tiles = reducedSlices(sheet.level.node, sheet.sampling, sheet.centres, sheet.cells);
  return sheet;
}

void TiledWindow::findTiles(Sheet& sheet) {
  const Shape& shape = sheet.tiles->info.shape;
  const Index rows = sheet.cells.rows;
  const Index columns = sheet.cells.columns;
  const Index most_samples = bandVoxels(*sheet.level.node, evaluator_.memory().budget_bytes) /
                             sheet.sampling.rows / sheet.sampling.columns;
  for (Index y = y_.begin * sheet.merged / rows * rows; y < y_.end * sheet.merged; y += rows) {
    for (Index x = x_.begin * sheet.merged / columns * columns; x < x_.end * sheet.merged; x += columns) {
      Box tile = sheet.slice;
      tile.y = Range{y, y + rows}.within({0, shape.y});
      tile.x = Range{x, x + columns}.within({0, shape.x});
      Box* last = sheet.missing.empty() ? nullptr : &sheet.missing.back();
      if (evaluator_.holds(*sheet.tiles, tile)) {
        held_.push_back(evaluator_.fetch(*sheet.tiles, tile));
      } else if (last != nullptr && last->y == tile.y && last->x.end == x &&
                 last->voxels() + tile.voxels() <= most_samples) {
        last->x.end = tile.x.end;
      } else {
        sheet.missing.push_back(tile);
      }
    }
  }
}

Index TiledWindow::voxelsMissing() const {
  Index voxels = 0;
  for (const Sheet& sheet : sheets_) {
    for (const Box& run : sheet.missing)
      voxels += run.voxels() * sheet.sampling.rows * sheet.sampling.columns;
  }
  return voxels;
}

void TiledWindow::advance(const Job& job) {
  Sheet& sheet = *std::ranges::min_element(
      sheets_, {}, [this](const Sheet& one) { return std::pair(one.missing.empty(), firstRowMissing(one)); });
  const Box run = sheet.missing.front();
  const Node& level = *sheet.level.node;
  Cells cells = sheet.cells;
  cells.band = Range{run.x.begin * sheet.sampling.columns, run.x.end * sheet.sampling.columns};
  const NodePtr tiles = reducedSlices(sheet.level.node, sheet.sampling, sheet.centres, cells);
  const Box band = tiles->plan->needs(run).scanned.front().box;
  try {
    const Block lease = evaluator_.fetch(level, band, job.silent());
    for (Box tile = run; !tile.x.empty(); tile.x = {tile.x.end, run.x.end}) {
      tile.x.end = std::min(tile.x.begin + cells.columns, run.x.end);
      held_.push_back(evaluator_.fetch(*tiles, tile, job.silent()));
    }
  } catch (const OutOfMemory&) {
    if (run.x.size() <= cells.columns) throw;
    const Index middle = run.x.begin + roundUp(run.x.size() / 2, cells.columns);
    sheet.missing.front().x.begin = middle;
    sheet.missing.push_front({run.t, run.c, run.z, run.y, {run.x.begin, middle}});
    return;
  }
  evaluator_.forget(level, band);
  sheet.missing.pop_front();
}

Index TiledWindow::firstRowMissing(const Sheet& sheet) const {
  return sheet.missing.empty() ? y_.end : std::max(y_.begin, sheet.missing.front().y.begin / sheet.merged);
}

Range TiledWindow::rowsDone() const {
  Range rows = y_;
  for (const Sheet& sheet : sheets_) rows.end = std::min(rows.end, firstRowMissing(sheet));
  return rows;
}

double TiledWindow::fraction() const {
  return static_cast<double>(rowsDone().size()) / static_cast<double>(y_.size());
}

Patch TiledWindow::patch(const Job& job) const {
  Patch patch{sampling_};
  const Range rows = rowsDone();
  if (rows.empty()) return patch;
  for (const Sheet& sheet : sheets_) {
    const NodePtr joined =
        reducedSlices(sheet.tiles, {sheet.merged, sheet.merged}, sheet.centres,
                      {sheet.cells.rows / sheet.merged, sheet.cells.columns / sheet.merged});
    const Box box{sheet.slice.t, sheet.slice.c, sheet.slice.z, rows, x_};
    patch.blocks.push_back(evaluator_.fetch(*joined, box, job.silent()));
    // A part is seldom asked for twice.
    if (box != joined->info.shape.volume(box.t, box.c).withZ(box.z)) evaluator_.forget(*joined, box);
  }
  return patch;
}

std::string TiledWindow::note() const {
  if (coarsened_)
    return concat("Reduced ", sampling_.columns, " x ", sampling_.rows, " to fit the memory budget");
  const Index slices = sheets_.front().level.factor.z;
  return slices > 1 ? concat("From the file's pyramid, which merges ", slices, " slices at this zoom") : "";
}

}  // namespace lamina::views
