#include "ui/canvas/slice_view.h"

#include <QMouseEvent>
#include <QWheelEvent>
#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "ops/operation.h"
#include "ops/shade.h"
#include "ui/advice.h"
#include "ui/canvas/picture_panes.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/view/readout.h"

namespace lamina::ui {
namespace {

/// The pixels that a slice of `length` voxels touches, along one axis.
Range pixelsOver(Index length, double start, double zoom) {
  const Index edge = std::llround(-start * zoom);
  const double far_edge = (static_cast<double>(length) - start) * zoom;
  if (zoom < 0) return {static_cast<Index>(std::floor(far_edge)), edge};
  return {edge, static_cast<Index>(std::ceil(far_edge))};
}

QString titleOfStep(const preview::Request& request, std::size_t step) {
  const std::string& name = request.recipe.steps.at(step).op;
  const auto operation = std::ranges::find(operations(), name, &Operation::name);
  return qString(operation == operations().end() ? name : operation->title);
}

QString noteOn(const preview::Frame& frame) {
  if (frame.fraction() < 1)
    return SliceView::tr("Filling in: %1%").arg(static_cast<int>(100 * frame.fraction()));
  return frame.picture ? withTimesSigns(frame.picture->note) : QString();
}

}  // namespace

SliceView::SliceView(Viewer& viewer, GlSurfacePool* surfaces, QWidget* parent)
    : Canvas(surfaces, parent), viewer_(viewer), probe_(viewer, [this] { updateReadout(); }) {
  setAccessibleName(tr("Image"));
  setMouseTracking(true);
  setFocusPolicy(Qt::StrongFocus);
  setMinimumSize(200, 80);
  patience_.setSingleShot(true);
  patience_.setInterval(500);
  connect(&patience_, &QTimer::timeout, this, [this] {
    overdue_ = true;
    refresh();
  });
  connect(&viewer_, &Viewer::datasetChanged, this, &SliceView::follow);
  connect(&viewer_, &Viewer::changed, this, &SliceView::follow);
  connect(this, &Canvas::deviceFailed, &viewer_, &Viewer::abandonGpu);
}

void SliceView::follow() {
  const preview::Frame& frame = viewer_.frame();
  setBackend(frame.backend);
  askForWindows();

  if (std::exchange(on_show_, frame.request) != frame.request || !viewer_.waiting()) {
    overdue_ = false;
    patience_.stop();
  }
  if (viewer_.waiting() && !overdue_ && !patience_.isActive()) patience_.start();
  refresh();
  updateReadout();
  emit viewportChanged();
}

void SliceView::askForWindows() {
  if (!viewer_.frame().picture) return;
  std::vector<views::Window> windows;
  for (const auto& [picture, half] : halves()) {
    const StackInfo& info = picture->node->info;
    if (!picture->patches.empty()) windows.push_back(windowFor(viewportFor(info), info.shape));
  }
  viewer_.setWindows(std::move(windows));
}

Viewport SliceView::viewport() const {
  return viewportFor(viewer_.info());
}

double SliceView::zoom() const {
  return showsSightings() ? vantage_->zoom() : viewport().zoom;
}

bool SliceView::showsSightings() const {
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  return vantage_ != nullptr && picture && !picture->sightings.empty();
}

Viewport SliceView::viewportFor(const StackInfo& stack) const {
  return viewportOf(viewer_.view().camera, stack, {panels().size().width(), panels().size().height()},
                    viewer_.view().sight.y_upward);
}

void SliceView::zoomTo(double zoom) {
  if (showsSightings()) return vantage_->zoomTo(zoom, pointer_);
  const Viewport now = viewport();
  const QPointF anchor = pointer_.value_or(QPointF(now.width, now.height) / 2);
  viewer_.editView([&](ViewState& view) { view.camera = zoomedAbout(now, anchor.x(), anchor.y(), zoom); });
}

void SliceView::setExpectant(bool expectant) {
  expectant_ = expectant;
  refresh();
}

std::optional<double> SliceView::split() const {
  return viewer_.frame().before && !viewer_.view().peek ? viewer_.view().split : std::nullopt;
}

std::vector<std::pair<const preview::Picture*, QRect>> SliceView::halves() const {
  const preview::Frame& frame = viewer_.frame();
  const int width = panels().size().width();
  const int divide = frame.before && viewer_.view().peek
                         ? width
                         : static_cast<int>(std::lround(split().value_or(0) * width));
  const int height = panels().size().height();
  std::vector<std::pair<const preview::Picture*, QRect>> halves;
  if (frame.before) halves.emplace_back(&*frame.before, QRect(0, 0, divide, height));
  if (frame.picture) halves.emplace_back(&*frame.picture, QRect(divide, 0, width - divide, height));
  return halves;
}

std::vector<SliceView::Side> SliceView::sides() const {
  std::vector<Side> sides;
  for (const auto& [picture, half] : halves()) {
    if (vantage_ != nullptr && !picture->sightings.empty()) continue;
    const Shape& shape = picture->node->info.shape;
    const Viewport all = viewportFor(picture->node->info);
    const Range columns = pixelsOver(shape.x, all.left, all.zoom).within({half.x(), half.x() + half.width()});
    const Range rows = pixelsOver(shape.y, all.top, all.zoomDown()).within({0, all.height});
    if (columns.empty() || rows.empty()) continue;
    const QRect area = QRectF(columns.begin, rows.begin, columns.size(), rows.size()).toRect();
    sides.push_back({*picture,
                     area,
                     {area.width(), area.height(), all.left + area.x() / all.zoom,
                      all.top + area.y() / all.zoomDown(), all.zoom, all.stretch}});
  }
  return sides;
}

Drawing SliceView::compose() const {
  Drawing drawing{.overlay = overlay()};
  if (sketcher_) drawing.overlay.sketches = sketcher_();
  const double ratio = devicePixelRatioF();
  for (const auto& [picture, area, shown] : sides()) {
    Scene scene{.viewport = shown, .background = theme::kCanvasRgb};
    if (annotator_ != nullptr) {
      scene.styles = annotator_->stylesFor(picture);
      const QSize size = area.size() / ratio;
      for (Ring ring : annotator_->ringsFor(picture, {size.width(), size.height(), shown.left, shown.top,
                                                      shown.zoom / ratio, shown.stretch})) {
        ring.centre += QPointF(area.topLeft()) / ratio;
        drawing.overlay.rings.push_back(ring);
      }
    }
    // Where voxels are large, an outline of one pixel is lost beside them.
    addPanes(picture, views::View::XY, {area.topLeft(), std::move(scene)}, viewer_.view(),
             std::max(1, static_cast<int>(ratio * (shown.zoom < 4 * ratio ? 1 : 2))), drawing.panes);
  }
  for (const auto& [picture, half] : halves()) {
    if (vantage_ == nullptr || picture->sightings.empty() || half.isEmpty()) continue;
    vantage_->compose(*picture, half, annotator_ != nullptr ? annotator_->stylesFor(*picture) : nullptr,
                      drawing);
  }
  panels().complete(drawing);
  return drawing;
}

Overlay SliceView::overlay() const {
  const preview::Frame& frame = viewer_.frame();
  if (viewer_.dataset() == nullptr && !expectant_) {
    return {.headline = tr("Drop a stack here"),
            .detail = tr("A file, a folder of slices or several files will do. Or press Ctrl+O.")};
  }
  if (overdue_) return {.headline = tr("Working…"), .detail = tr("Press Esc to stop.")};
  if (frame.cancelled)
    return {.headline = tr("Stopped"), .detail = tr("Change the step, or press F5 to run it again.")};
  if (!frame.failure.empty()) {
    return {.headline = frame.failed_step ? tr("Step %1, %2, cannot run")
                                                .arg(*frame.failed_step + 1)
                                                .arg(titleOfStep(*frame.request, *frame.failed_step))
                                          : tr("This slice cannot be shown"),
            .detail = inWindowWords(qString(frame.failure)),
            .is_failure = true};
  }
  if (!frame.before || !frame.request->step || (!viewer_.view().peek && !split()))
    return {.note = noteOn(frame)};
  return {.split = split(),
          .left_caption = tr("Before %1").arg(titleOfStep(*frame.request, *frame.request->step)),
          .right_caption = tr("After"),
          .note = noteOn(frame)};
}

void SliceView::updateReadout() {
  const QPoint pixel =
      pointer_ ? QPoint(std::floor(pointer_->x()), std::floor(pointer_->y())) : QPoint(-1, -1);
  const auto tell = [this](const preview::Picture& picture, const std::optional<Spot>& spot) {
    if (!spot || !spot->isIn(picture.shaded->info.shape)) return emit readoutChanged({});
    if (const std::optional<std::vector<std::string>> values = valuesAt(picture, *spot))
      emit readoutChanged(qString(readout(picture, viewer_.view(), spot->voxel, *values)));
  };
  for (const auto& [picture, area, shown] : sides()) {
    if (!area.contains(pixel)) continue;
    const Index y = voxelUnder(pixel.y() - area.y(), shown.top, shown.zoomDown());
    const Index x = voxelUnder(pixel.x() - area.x(), shown.left, shown.zoom);
    return tell(picture, Spot{views::View::XY, {picture.position.z, y, x}, y, x});
  }
  for (const auto& [picture, half] : halves()) {
    if (vantage_ != nullptr && !picture->sightings.empty() && half.contains(pixel))
      return tell(*picture, vantage_->spotAt(*picture, pixel));
  }
  emit readoutChanged({});
}

std::optional<std::vector<std::string>> SliceView::valuesAt(const preview::Picture& picture,
                                                            const Spot& spot) {
  const auto [sampling, blocks] = patchesOf(picture, spot.view).front();
  const bool has_spot = !blocks.empty() && blocks.front().box.y.contains(spot.row) &&
                        blocks.front().box.x.contains(spot.column);
  if (spot.view == views::View::Oblique && !has_spot) return std::vector<std::string>();
  // A plane of a reduced copy also merges those beside it.
  const bool merges = std::ranges::any_of(picture.sightings, [&](const views::Sighting& sighting) {
    return sighting.view == spot.view && sighting.reduction != Zyx<Index>{1, 1, 1};
  });
  if (!has_spot || merges || sampling != views::Sampling{}) return probe_.valuesAt(picture, spot);
  std::vector<std::string> values;
  values.reserve(blocks.size());
  for (const Block& block : blocks) values.push_back(readValue(block, spot.row, spot.column));
  return values;
}

void SliceView::reportClick(const QPointF& at, Qt::KeyboardModifiers modifiers) {
  const QPoint pixel(std::floor(at.x()), std::floor(at.y()));
  for (const auto& [picture, area, shown] : sides()) {
    if (!area.contains(pixel)) continue;
    // Whoever hears of it may change the frame.
    const preview::Picture kept = picture;
    SliceClick click{kept, shown.top + (pixel.y() - area.y() + 0.5) / shown.zoomDown() - 0.5,
                     shown.left + (pixel.x() - area.x() + 0.5) / shown.zoom - 0.5, 0, modifiers};
    // In a reduced picture, it is the object that is seen there.
    for (const auto& [sampling, blocks] : patchesOf(kept, views::View::XY)) {
      const Index y = std::llround(click.y) / sampling.rows;
      const Index x = std::llround(click.x) / sampling.columns;
      if (!kept.objects || blocks.empty() || !blocks.back().box.y.contains(y) ||
          !blocks.back().box.x.contains(x))
        continue;
      click.label = parseInteger(readValue(blocks.back(), y, x)).value_or(0);
      break;
    }
    return emit clicked(click);
  }
  for (const auto& [picture, half] : halves()) {
    if (vantage_ == nullptr || picture->sightings.empty() || !half.contains(pixel)) continue;
    const preview::Picture kept = *picture;
    const std::optional<Spot> spot = kept.objects ? vantage_->spotAt(kept, pixel) : std::nullopt;
    const std::optional<std::vector<std::string>> values = spot ? valuesAt(kept, *spot) : std::nullopt;
    const Index label = values && !values->empty() ? parseInteger(values->back()).value_or(0) : 0;
    return emit clicked({.picture = kept, .label = label, .modifiers = modifiers, .on_slice = false});
  }
}

bool SliceView::pointerIsOnSplit() const {
  const std::optional<double> at = split();
  return at && pointer_ &&
         std::abs(pointer_->x() - *at * panels().size().width()) <= 13 * devicePixelRatioF();
}

void SliceView::updateCursor() {
  if (drag_ == Drag::Pan) return setCursor(Qt::ClosedHandCursor);
  setCursor(drag_ == Drag::Split || pointerIsOnSplit() ? Qt::SplitHCursor : Qt::CrossCursor);
}

void SliceView::resizeEvent(QResizeEvent* event) {
  Canvas::resizeEvent(event);
  follow();
}

void SliceView::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton) return;
  drag_start_ = toDevice(event->position());
  pointer_ = panels().inFirst(drag_start_);
  drag_ = pointerIsOnSplit() ? Drag::Split : Drag::Pan;
  drag_viewport_ = viewport();
  strayed_ = false;
  updateCursor();
  emit pressed();
}

void SliceView::mouseMoveEvent(QMouseEvent* event) {
  const QPointF at = toDevice(event->position());
  pointer_ = panels().inFirst(at);
  const QPointF moved = at - drag_start_;
  strayed_ = strayed_ || moved.manhattanLength() > 3 * devicePixelRatioF();
  if (drag_ == Drag::Split) {
    viewer_.editView(
        [&](ViewState& view) { view.split = std::clamp(at.x() / panels().size().width(), 0.0, 1.0); });
  } else if (drag_ == Drag::Pan && strayed_) {
    viewer_.editView([&](ViewState& view) { view.camera = panned(drag_viewport_, moved.x(), moved.y()); });
  }
  updateCursor();
  updateReadout();
}

void SliceView::mouseReleaseEvent(QMouseEvent* event) {
  const bool is_click = drag_ == Drag::Pan && !strayed_ && event->button() == Qt::LeftButton;
  drag_ = Drag::None;
  updateCursor();
  if (is_click) reportClick(panels().inFirst(drag_start_), event->modifiers());
}

void SliceView::wheelEvent(QWheelEvent* event) {
  if (viewer_.dataset() == nullptr || drag_ != Drag::None) return;
  pointer_ = panels().inFirst(toDevice(event->position()));
  // With Alt held, Qt reports the wheel as turning sideways. A touchpad sends parts of a notch.
  const bool alt = event->modifiers().testFlag(Qt::AltModifier);
  wheel_angle_ += event->angleDelta().y() + (alt ? event->angleDelta().x() : 0);
  const int notches = wheel_angle_ / QWheelEvent::DefaultDeltasPerStep;
  wheel_angle_ %= QWheelEvent::DefaultDeltasPerStep;
  if (notches == 0) return;

  const std::optional<Stride> stride = viewer_.axes().strideFor(alt ? StepKey::Alt : StepKey::Plain);
  if (!stride || event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
    zoomTo(steppedZoom(zoom(), notches));
  } else {
    viewer_.step(stride->axis, -notches * stride->steps);
  }
}

void SliceView::leaveEvent(QEvent* /*event*/) {
  pointer_.reset();
  updateReadout();
}

}  // namespace lamina::ui
