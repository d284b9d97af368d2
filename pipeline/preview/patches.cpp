#include "pipeline/preview/patches.h"

#include <chrono>

#include "pipeline/preview/sightings.h"
#include "pipeline/views/nodes.h"
#include "pipeline/views/tiles.h"

namespace lamina::preview {
namespace {

/// About a large screen. So little is done in one go, or the picture would flicker while a slider is dragged.
constexpr Index kVoxelsInOneGo = Index{1} << 24;
constexpr Index kMostVoxelsInRound = Index{1} << 26;
constexpr std::chrono::milliseconds kRound{80};

views::Window windowOn(const Shape& shape, const Request& request) {
  const auto meant = std::ranges::find_if(request.windows, [&](const views::Window& window) {
    return window.rows == shape.y && window.columns == shape.x;
  });
  return meant == request.windows.end() ? views::overviewOf(shape) : *meant;
}

void makeTiles(views::TiledWindow& window, bool may_stop_short, const Job& job) {
  const Index missing = window.voxelsMissing();
  const auto end = std::chrono::steady_clock::now() + kRound;
  const double before = window.fraction();
  for (Index left = missing; left > 0; left = window.voxelsMissing()) {
    const bool enough = missing - left >= kMostVoxelsInRound || std::chrono::steady_clock::now() > end;
    if (may_stop_short && missing > kVoxelsInOneGo && enough && window.fraction() > before) return;
    job.report("tiles", window.fraction());
    window.advance(job);
  }
}

}  // namespace

void addPatches(Picture& picture, const Request& request, Evaluator& evaluator, bool may_stop_short,
                const Job& job) {
  std::vector<views::Seen> seen = seenIn(picture, request);
  Index z = picture.position.z;
  if (request.cut.thickness > 1 && picture.node->info.shape.z > 1) {
    views::Cut slab = request.cut;
    slab.view = views::View::XY;
    for (views::Seen& one : seen) one.node = views::planeNode(one, z, slab);
    z = 0;
  }
  // That is for each of: the tiles, the patch on show, the one before and the next, and the reduced copy.
  const Index room_bytes = evaluator.memory().budget_bytes / (request.with_before ? 16 : 8);
  const Shape& shape = picture.node->info.shape;
  const views::Window wanted = windowOn(shape, request);
  const views::Window all = views::overviewOf(shape);

  views::TiledWindow window(evaluator, seen, picture.position.t, z, wanted, room_bytes);
  makeTiles(window, may_stop_short, job);
  picture.patches = {window.patch(job)};
  picture.fraction = window.fraction();
  picture.note = window.note();
  if (wanted.y == all.y && wanted.x == all.x && picture.fraction == 1) return;

  views::TiledWindow behind(evaluator, seen, picture.position.t, z, all, room_bytes);
  if (behind.voxelsMissing() > kVoxelsInOneGo) return;
  makeTiles(behind, false, job.silent());
  picture.patches.push_back(behind.patch(job));
}

void fillGaps(Frame& frame, const Frame& last) {
  if (frame.fraction() == 1 || !last.request || frame.backend != last.backend) return;
  Request moved = *last.request;
  moved.windows = frame.request->windows;
  if (moved != *frame.request) return;
  const auto fill = [](std::optional<Picture>& picture, const std::optional<Picture>& old) {
    if (!picture || !old || picture->fraction == 1) return;
    const std::size_t whole = old->fraction == 1 ? 0 : 1;
    if (whole < old->patches.size())
      picture->patches.insert(picture->patches.begin() + 1, old->patches[whole]);
  };
  fill(frame.picture, last.picture);
  fill(frame.before, last.before);
}

std::vector<std::string> readVoxel(Evaluator& evaluator, const std::vector<views::Seen>& seen, Index t,
                                   Index z, const views::Cut& cut, Index row, Index column, const Job& job) {
  std::vector<std::string> values;
  for (const views::Seen& one : seen) {
    evaluator.read(
        *views::planeNode(one, z, cut), {t, one.c, {0, 1}, {row, row + 1}, {column, column + 1}},
        [&](Index, const PlaneView& voxel) { values.push_back(formatSample(voxel.type, voxel.data)); }, job);
  }
  return values;
}

}  // namespace lamina::preview
