#include "ui/figures/channel_panels.h"

#include <cmath>

#include "pipeline/views/sighting.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

/// Objects that lie over all channels stay.
Pane paneOfChannel(Pane pane, Index c, bool keeps_objects) {
  const auto is_other = [c](const auto& layer) { return layer.block.box.c != c; };
  std::erase_if(pane.scene.layers, is_other);
  if (!keeps_objects) std::erase_if(pane.scene.objects, is_other);
  return pane;
}

}  // namespace

ChannelPanels::ChannelPanels(const Viewer& viewer, QSize canvas, double ratio)
    : viewer_(viewer), ratio_(ratio), size_(canvas), pitch_(canvas) {
  const ViewState& view = viewer.view();
  const StackInfo& info = viewer.shadedInfo();
  for (Index c = 0; view.isApart() && c < info.shape.c; ++c) {
    if (!view.hides(info, c)) channels_.push_back(c);
  }
  if (channels_.size() < 2) channels_.clear();
  if (channels_.empty()) return;

  const int gap = static_cast<int>(std::lround(4 * ratio));
  const int count = static_cast<int>(channels_.size()) + 1;
  const double aspect = views::outlineSighting(info, view.sight.cut).aspect();
  double widest = 0;
  for (int columns = count; columns > 0; --columns) {
    const auto rows = static_cast<int>(divideUp(count, columns));
    const QSize pitch((canvas.width() + gap) / columns, (canvas.height() + gap) / rows);
    const double width = std::min<double>(pitch.width(), pitch.height() * aspect);
    if (width <= widest) continue;
    widest = width;
    columns_ = columns;
    pitch_ = pitch;
  }
  size_ = (pitch_ - QSize(gap, gap)).expandedTo({1, 1});
}

QPointF ChannelPanels::inFirst(QPointF point) const {
  if (channels_.empty()) return point;
  return {std::fmod(point.x(), pitch_.width()), std::fmod(point.y(), pitch_.height())};
}

void ChannelPanels::complete(Drawing& drawing) const {
  const preview::Frame& frame = viewer_.frame();
  const ViewState& view = viewer_.view();
  const std::optional<preview::Picture>& picture = view.peek && frame.before ? frame.before : frame.picture;
  if (drawing.panes.empty() || !picture || (channels_.empty() && view.marks == Marks{})) return;

  const std::vector<Pane> blend = drawing.panes;
  QRect area;
  for (const Pane& pane : blend) area |= pane.area();
  const views::Cut& cut = frame.request->cut;
  const Pane& measured = cut.view == views::View::Orthogonal ? blend.front() : blend.back();
  const Viewport viewport{.zoom = measured.scene.viewport.zoom / static_cast<double>(measured.reduction)};
  const figure::Magnification magnification{
      viewport.zoom, views::outlineSighting(picture->node->info, cut).pixelLength(viewport),
      std::max(area.width(), std::min(size_.width(), static_cast<int>(160 * ratio_)))};
  const auto mark = [&](const preview::Picture& shown, const Marks& marks, QPoint corner, bool alone) {
    figure::Legend legend = figure::legendFor(shown, view, marks, magnification, alone);
    legend.leaves_room_for_axes =
        cut.view == views::View::Oblique || (cut.view == views::View::Volume && view.sight.look.axes);
    drawing.overlay.legends.push_back({std::move(legend), area.translated(corner), {corner, size_}, ratio_});
  };
  // The bar follows the zoom, so it has no fixed length here.
  Marks marks = view.marks;
  marks.bar_length.reset();
  if (!channels_.empty()) marks.colour_bar = marks.captions = false;
  mark(*picture, marks, {}, false);

  for (int place = 1; place <= std::ssize(channels_); ++place) {
    const Index c = channels_[place - 1];
    const QPoint corner(place % columns_ * pitch_.width(), place / columns_ * pitch_.height());
    for (const Pane& pane : blend)
      drawing.panes.emplace_back(paneOfChannel(pane, c, picture->objects.has_value())).corner += corner;
    preview::Picture one = *picture;
    std::erase_if(one.slices, [c](const preview::Slice& slice) { return slice.block.box.c != c; });
    mark(one, {.colour_bar = view.marks.colour_bar, .captions = true}, corner, true);
    drawing.overlay.first_panel = QSizeF(size_) / ratio_;
  }
}

}  // namespace lamina::ui
