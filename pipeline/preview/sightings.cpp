#include "pipeline/preview/sightings.h"

#include "pipeline/views/nodes.h"

namespace lamina::preview {
namespace {

/// A plane that crosses the slices would otherwise have the file decoded again each time that it moves.
void keepFileVolumes(const std::vector<views::Seen>& seen, Index t, Evaluator& evaluator, const Job& job) {
  for (const views::Seen& one : seen) {
    const Node* first = one.node.get();
    while (first->plan && first->inputs.front()->info.shape == first->info.shape)
      first = first->inputs.front().get();
    const Box volume = first->info.shape.volume(t, one.c);
    const Index bytes = volume.z.size() * volume.y.size() *
                        evaluator.backend().pitchFor(BlockShape{volume, first->info.type}.rowBytes());
    if (first->source && bytes <= evaluator.memory().budget_bytes / 3 / std::ssize(seen) &&
        !evaluator.holds(*first, volume)) {
      evaluator.fetch(*first, volume, job);
    }
  }
}

}  // namespace

std::vector<views::Seen> seenIn(const Picture& picture, const Request& request) {
  std::vector<views::Seen> seen;
  for (const Slice& slice : picture.slices) {
    const Index c = slice.block.box.c;
    const auto chosen = request.shown_as_labels.find(picture.shaded->info.originOf(c));
    seen.push_back({picture.shaded, c,
                    chosen == request.shown_as_labels.end() ? picture.shaded->info.kind == StackKind::Labels
                                                            : chosen->second});
  }
  if (picture.objects) seen.push_back({picture.node, picture.objects->box.c, true});
  return seen;
}

void addSightings(Picture& picture, const Request& request, Evaluator& evaluator, const Job& job) {
  using views::View;
  views::Cut cut = request.cut;
  if (picture.node->info.shape.z == 1 || (cut.view == View::XY && cut.thickness == 1)) return;
  const std::vector<views::Seen> seen = seenIn(picture, request);
  const auto [t, c, z] = picture.position;
  if (cut.view != View::XY && cut.view != View::Volume) keepFileVolumes(seen, t, evaluator, job);

  if ((cut.view == View::XY || cut.view == View::Orthogonal) && cut.thickness > 1 &&
      picture.patches.empty()) {
    for (std::size_t i = 0; i < seen.size(); ++i) {
      Block& block =
          i < picture.slices.size() || !picture.objects ? picture.slices[i].block : *picture.objects;
      block = evaluator.fetch(*views::planeNode(seen[i], z, cut), block.box.slice(0), job);
    }
  }
  if (cut.view == View::XY) return;
  for (const View view :
       cut.view == View::Orthogonal ? std::vector{View::XZ, View::YZ} : std::vector{cut.view}) {
    cut.view = view;
    picture.sightings.push_back(views::takeSighting(evaluator, seen, t, z, cut, job));
    if (!picture.sightings.back().note.empty()) picture.note = picture.sightings.back().note;
  }
}

}  // namespace lamina::preview
