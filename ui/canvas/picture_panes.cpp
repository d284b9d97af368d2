#include "ui/canvas/picture_panes.h"

#include <QRegion>
#include <cmath>

namespace lamina::ui {
namespace {

/// The pixels whose middles lie well over `samples`, along one axis of a pane.
Range pixelsWithin(Range samples, double start, double zoom, int length) {
  constexpr double kRoundingError = 1e-6;
  const auto [from, to] = std::minmax({(static_cast<double>(samples.begin) - start) * zoom - 0.5,
                                       (static_cast<double>(samples.end) - start) * zoom - 0.5});
  const auto pixelAfter = [length](double at) {
    return static_cast<Index>(std::clamp<double>(std::ceil(at), 0, length));
  };
  return {pixelAfter(from + kRoundingError), pixelAfter(to - kRoundingError)};
}

QRect areaCovered(const Pane& pane, const Box& samples) {
  const Viewport& viewport = pane.scene.viewport;
  const Range columns = pixelsWithin(samples.x, viewport.left, viewport.zoom, viewport.width);
  const Range rows = pixelsWithin(samples.y, viewport.top, viewport.zoomDown(), viewport.height);
  if (columns.empty() || rows.empty()) return {};
  return QRectF(columns.begin, rows.begin, columns.size(), rows.size()).toRect().translated(pane.corner);
}

}  // namespace

std::vector<views::Patch> patchesOf(const preview::Picture& picture, views::View view) {
  const auto sighting = std::ranges::find(picture.sightings, view, &views::Sighting::view);
  if (sighting != picture.sightings.end()) return {{sighting->sampling(), sighting->blocks}};
  if (!picture.patches.empty()) return picture.patches;
  views::Patch whole;
  for (const preview::Slice& slice : picture.slices) whole.blocks.push_back(slice.block);
  if (picture.objects) whole.blocks.push_back(*picture.objects);
  return {whole};
}

void addPanes(const preview::Picture& picture, views::View view, const Pane& blank, const ViewState& state,
              int outline_width, std::vector<Pane>& panes) {
  const bool in_parts = view == views::View::XY && !picture.patches.empty();
  preview::Picture seen{picture.node, picture.position, picture.shaded, picture.slices, picture.objects};
  QRegion uncovered(blank.area());
  for (const auto& [sampling, blocks] : patchesOf(picture, view)) {
    if (blocks.empty()) continue;
    for (std::size_t i = 0; i < seen.slices.size(); ++i) seen.slices[i].block = blocks.at(i);
    if (seen.objects) seen.objects = blocks.back();
    Pane pane{blank.corner, blank.scene, sampling.columns};
    pane.scene.viewport = sampling.appliedTo(blank.scene.viewport);
    state.addToScene(seen, outline_width, pane.scene);
    if (!in_parts) return panes.push_back(std::move(pane));
    const QRegion covered = uncovered & areaCovered(pane, blocks.front().box);
    for (const QRect& part : covered) panes.push_back(pane.within(part));
    uncovered -= covered;
  }
  for (const QRect& part : uncovered) panes.push_back(blank.within(part));
}

}  // namespace lamina::ui
