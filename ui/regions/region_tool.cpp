#include "ui/regions/region_tool.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <cmath>
#include <numbers>

#include "regions/geometry.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

/// How near the pointer has to be to a handle or an outline, in the widget's units.
constexpr double kGrabReach = 6;

Sketch sketchOfRegion(const regions::Region& region, const QTransform& to_widget) {
  Sketch sketch{region.isArea()                      ? Sketch::Stroke::Closed
                : region.kind == regions::Kind::Line ? Sketch::Stroke::Open
                                                     : Sketch::Stroke::Crosses};
  for (const regions::Path& path : regions::outlinesOf(region)) {
    QPolygonF& polygon = sketch.paths.emplace_back();
    for (const auto& [y, x] : path) polygon << to_widget.map(QPointF(x, y));
  }
  if (region.kind == regions::Kind::Line && region.width > 1)
    sketch.band_width = region.width * to_widget.m11();
  return sketch;
}

/// From the slice to the canvas, in the widget's units.
QTransform sliceToWidget(const SliceView& view) {
  const Viewport viewport = view.viewport();
  const double scale = viewport.zoom / view.devicePixelRatioF();
  return QTransform::fromScale(scale, scale * viewport.stretch).translate(-viewport.left, -viewport.top);
}

}  // namespace

RegionTool::RegionTool(RegionScene& scene, SliceView& view, QObject* parent)
    : QObject(parent), scene_(scene), view_(view) {
  view_.setSketcher([this] { return sketches(); });
  view_.installEventFilter(this);
  connect(&scene_, &RegionScene::changed, &view_, &SliceView::refreshAnnotations);
  // Such as by Undo, after which what the pointer holds is no longer there.
  for (const auto signal : {&RegionDocument::regionsChanged, &RegionDocument::selectionChanged}) {
    connect(&scene_.document(), signal, this, [this] {
      if (!reshaping_ && (gesture_ == Gesture::Move || gesture_ == Gesture::Pull)) endGesture();
    });
  }
}

void RegionTool::setKind(std::optional<regions::Kind> kind) {
  kind_ = kind;
  if (gesture_ != Gesture::Pan) endGesture();
}

void RegionTool::mark(std::optional<regions::Point> point) {
  if (std::exchange(mark_, point) != point) view_.refreshAnnotations();
}

std::vector<Sketch> RegionTool::sketches() const {
  constexpr std::size_t kMostLabels = 24;
  std::vector<Sketch> all;
  if (!showsSlice()) return all;
  const QTransform to_widget = sliceToWidget(view_);
  const QRectF sight = to_widget.inverted().mapRect(QRectF(view_.rect()));
  const regions::Region* single = scene_.single();
  for (std::uint32_t index = 0; index < scene_.placed().size(); ++index) {
    const regions::Region& region = scene_.placed()[index];
    if (!scene_.shows(region)) continue;
    const auto [low, high] = regions::boundsOf(region);
    const double margin = region.width;
    if (!sight.intersects(
            {QPointF(low.x - margin, low.y - margin), QPointF(high.x + margin, high.y + margin)}))
      continue;
    Sketch& sketch = all.emplace_back(sketchOfRegion(region, to_widget));
    sketch.colour = scene_.colourOf(index);
    sketch.bold = std::ranges::binary_search(scene_.selection(), index);
    if (&region == single || scene_.placed().size() <= kMostLabels) sketch.label = qString(region.name);
    if (&region != single || region.kind == regions::Kind::Points) continue;
    for (const regions::Handle& handle : regions::handlesOf(region))
      sketch.handles << to_widget.map(QPointF(handle.point.x, handle.point.y));
  }
  if (gesture_ == Gesture::Clicks || (gesture_ == Gesture::Drag && strayed_)) {
    Sketch& sketch = all.emplace_back(sketchOfRegion(drawn_, to_widget));
    sketch.colour = scene_.nextColour();
    sketch.bold = true;
    if (!drawn_.isBoxed()) sketch.stroke = Sketch::Stroke::Open;
    if (gesture_ == Gesture::Clicks) sketch.handles = sketch.paths[0].first(sketch.paths[0].size() - 1);
  }
  if (mark_) all.push_back({Sketch::Stroke::Crosses, {QPolygonF() << placeOf(*mark_)}, Qt::white, true});
  return all;
}

QPointF RegionTool::placeOf(const regions::Point& point) const {
  return sliceToWidget(view_).map(QPointF(point.x, point.y));
}

regions::Point RegionTool::pointAt(const QPointF& place) const {
  const QPointF point = sliceToWidget(view_).inverted().map(place);
  return {point.y(), point.x()};
}

double RegionTool::pixelSide() const {
  return sliceToWidget(view_).m11();
}

regions::Point RegionTool::snapped(const QPointF& place, regions::Kind kind) const {
  const regions::Region probe{kind};
  // A power of two, so that ImageJ's floats hold the result exactly.
  const double grid = probe.isBoxed() || kind == regions::Kind::Points || pixelSide() < 2 ? 1
                      : pixelSide() < 8                                                   ? 0.25
                                                                                          : 0.0625;
  const double middle = probe.isArea() ? 0 : 0.5;
  const auto snap = [&](double at, Index length) {
    return std::clamp(std::floor((at - middle) / grid + 0.5) * grid + middle, middle, length - middle);
  };
  const regions::Point point = pointAt(place);
  const Shape& shape = scene_.node()->info.shape;
  return {snap(point.y, shape.y), snap(point.x, shape.x)};
}

std::optional<regions::Handle> RegionTool::handleAt(const QPointF& place) const {
  const regions::Region* region = scene_.single();
  if (region == nullptr) return std::nullopt;
  const regions::Point point = pointAt(place);
  const auto distance = [&](const regions::Handle& handle) {
    return regions::distanceBetween(handle.point, point);
  };
  const regions::Handle nearest = std::ranges::min(regions::handlesOf(*region), {}, distance);
  return distance(nearest) * pixelSide() <= kGrabReach + 1 ? std::optional(nearest) : std::nullopt;
}

std::optional<std::uint32_t> RegionTool::regionAt(const QPointF& place, bool any_area) const {
  const regions::Point point = pointAt(place);
  const double reach = kGrabReach / pixelSide();
  std::optional<std::uint32_t> best;
  // Outlines by their distance, and then areas by their size.
  std::pair least{2, 0.0};
  for (std::uint32_t index = 0; index < scene_.placed().size(); ++index) {
    const regions::Region& region = scene_.placed()[index];
    const auto [low, high] = regions::boundsOf(region);
    if (!scene_.shows(region) || point.y < low.y - reach || point.y > high.y + reach ||
        point.x < low.x - reach || point.x > high.x + reach)
      continue;
    std::pair rank{0, regions::nearestTo(region, point).distance};
    if (rank.second > reach) {
      const bool counts = any_area || std::ranges::binary_search(scene_.selection(), index);
      if (!counts || !regions::surrounds(region, point)) continue;
      rank = {1, (high.y - low.y) * (high.x - low.x)};
    }
    if (rank > least) continue;
    least = rank;
    best = index;
  }
  return best;
}

// While a tool draws, only what is selected is in its way.
std::optional<std::uint32_t> RegionTool::movableAt(const QPointF& place) const {
  const std::optional<std::uint32_t> index = regionAt(place, false);
  if (!index || !kind_) return index;
  const bool moves = kind_ != regions::Kind::Points && std::ranges::binary_search(scene_.selection(), *index);
  return moves ? index : std::nullopt;
}

bool RegionTool::eventFilter(QObject* watched, QEvent* event) {
  const QEvent::Type type = event->type();
  if (type == QEvent::FocusOut) space_held_ = false;
  if (type == QEvent::ShortcutOverride || type == QEvent::KeyPress || type == QEvent::KeyRelease) {
    const auto& key = *static_cast<QKeyEvent*>(event);
    if (key.key() == Qt::Key_Space && !key.isAutoRepeat()) space_held_ = type != QEvent::KeyRelease;
    const std::function<void()> action =
        type == QEvent::KeyRelease ? nullptr : actionOfKey(key, watched == &view_);
    if (!action) return false;
    event->accept();
    if (type == QEvent::KeyPress) action();
    return true;
  }
  const bool is_mouse = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonRelease ||
                        type == QEvent::MouseButtonDblClick || type == QEvent::MouseMove;
  if (!is_mouse || watched != &view_) return false;
  if (!showsSlice()) {
    if (gesture_ != Gesture::None) endGesture();
    return false;
  }
  auto& mouse = *static_cast<QMouseEvent*>(event);
  if (type == QEvent::MouseButtonPress) return press(mouse);
  if (type == QEvent::MouseButtonDblClick) return doubleClick(mouse);
  if (type == QEvent::MouseButtonRelease) return release(mouse);
  move(mouse);
  return true;
}

bool RegionTool::press(const QMouseEvent& event) {
  const QPointF place = event.position();
  if (event.button() == Qt::RightButton && gesture_ == Gesture::Clicks) {
    addCorner(place);
    finishDrawing();
    return true;
  }
  if (event.button() == Qt::RightButton && gesture_ == Gesture::None) {
    const std::optional<std::uint32_t> index = regionAt(place, true);
    if (index && !std::ranges::binary_search(scene_.selection(), *index)) scene_.document().select({*index});
    if (index) emit menuRequested(event.globalPosition().toPoint());
    return index.has_value();
  }
  if (event.button() != Qt::LeftButton || space_held_ || view_.pointerIsOnSplit()) return false;
  // Of channels side by side, only the blend shows regions.
  if (const QPointF pixel = view_.toDevice(event.position()); view_.panels().inFirst(pixel) != pixel)
    return false;
  pressed_at_ = place;
  pressed_on_ = pointAt(place);
  strayed_ = false;
  const std::optional<regions::Handle> handle = handleAt(place);
  const std::optional<std::uint32_t> index = movableAt(place);
  if (gesture_ == Gesture::Clicks) {
    addCorner(place);
  } else if (event.modifiers().testFlag(Qt::ControlModifier) || (!handle && !index && !kind_)) {
    gesture_ = Gesture::Pan;
    return false;
  } else if (handle && event.modifiers().testFlag(Qt::AltModifier)) {
    scene_.reshape({regions::withoutPoint(*scene_.single(), *handle)}, tr("Remove Point"));
  } else if (handle || index) {
    if (!handle && !std::ranges::binary_search(scene_.selection(), index.value_or(0)))
      scene_.document().select({index.value_or(0)});
    held_ = scene_.selected();
    handle_ = handle.value_or(regions::Handle());
    gesture_ = handle ? Gesture::Pull : Gesture::Move;
  } else if (kind_) {
    startDrawing(*kind_, place);
  }
  return true;
}

bool RegionTool::doubleClick(const QMouseEvent& event) {
  if (event.button() != Qt::LeftButton) return false;
  if (gesture_ == Gesture::Clicks) {
    finishDrawing();
    return true;
  }
  const regions::Region* region = scene_.single();
  // With the tool for points, a double click has only just made the one that it would remove.
  if (region == nullptr || region->isBoxed() || kind_ == regions::Kind::Points) return press(event);
  const QPointF place = event.position();
  if (const std::optional<regions::Handle> handle = handleAt(place)) {
    scene_.reshape({regions::withoutPoint(*region, *handle)}, tr("Remove Point"));
  } else if (regions::nearestTo(*region, pointAt(place)).distance * pixelSide() <= kGrabReach) {
    scene_.reshape({regions::withPoint(*region, snapped(place, region->kind))}, tr("Add Point"));
  } else {
    return press(event);
  }
  return true;
}

void RegionTool::move(QMouseEvent& event) {
  // For the readout, and to pan.
  static_cast<QObject&>(view_).event(&event);
  const QPointF place = event.position();
  const bool regular = event.modifiers().testFlag(Qt::ShiftModifier);
  strayed_ = strayed_ || (place - pressed_at_).manhattanLength() > 3;
  if (gesture_ == Gesture::Drag || gesture_ == Gesture::Clicks) {
    drawTo(place, regular);
  } else if (strayed_ && (gesture_ == Gesture::Move || gesture_ == Gesture::Pull)) {
    shaped_ = held_;
    const regions::Point at = pointAt(place);
    for (regions::Region& region : shaped_) {
      region = gesture_ == Gesture::Pull
                   ? regions::withHandleAt(region, handle_, snapped(place, region.kind), regular)
                   : regions::movedBy(region,
                                      {std::round(at.y - pressed_on_.y), std::round(at.x - pressed_on_.x)});
    }
    const QScopedValueRollback guard(reshaping_, true);
    scene_.reshape(shaped_);
  }
  const bool hovers = gesture_ == Gesture::None && event.buttons() == Qt::NoButton && !space_held_ &&
                      !view_.pointerIsOnSplit();
  if (gesture_ == Gesture::Pull || (hovers && handleAt(place))) {
    view_.setCursor(Qt::PointingHandCursor);
  } else if (gesture_ == Gesture::Move || (hovers && movableAt(place))) {
    view_.setCursor(Qt::SizeAllCursor);
  }
}

bool RegionTool::release(const QMouseEvent& event) {
  if (event.button() != Qt::LeftButton || gesture_ == Gesture::None || gesture_ == Gesture::Clicks)
    return false;
  const Gesture ended = std::exchange(gesture_, Gesture::None);
  const bool by_clicks =
      drawn_.kind == regions::Kind::Polygon || (drawn_.kind == regions::Kind::Line && !strayed_);
  if (ended == Gesture::Drag && by_clicks) {
    gesture_ = Gesture::Clicks;
    if (strayed_) addCorner(event.position());
    view_.refreshAnnotations();
  } else if (ended == Gesture::Drag && (strayed_ || drawn_.kind == regions::Kind::Points)) {
    finishDrawing();
  } else if (!strayed_ && ended != Gesture::Pull) {
    selectAt(event.position(), event.modifiers());
  } else if (strayed_ && ended != Gesture::Pan) {
    scene_.reshape(shaped_, ended == Gesture::Move ? tr("Move Region") : tr("Reshape Region"));
  }
  return false;
}

void RegionTool::selectAt(const QPointF& place, Qt::KeyboardModifiers modifiers) {
  // Where there are objects, a click within an area is meant for those.
  const std::optional<std::uint32_t> index =
      regionAt(place, kind_ || scene_.node()->info.kind != StackKind::Labels);
  RegionScene::Selection chosen;
  if (modifiers.testFlag(Qt::ControlModifier)) chosen = scene_.selection();
  if (index && std::erase(chosen, *index) == 0)
    chosen.insert(std::ranges::lower_bound(chosen, *index), *index);
  scene_.document().select(chosen);
}

void RegionTool::startDrawing(regions::Kind kind, const QPointF& place) {
  const bool has_two_ends = kind != regions::Kind::Points && kind != regions::Kind::Freehand;
  drawn_ = {kind, {regions::Path(has_two_ends ? 2 : 1, snapped(place, kind))}};
  gesture_ = Gesture::Drag;
}

void RegionTool::drawTo(const QPointF& place, bool regular) {
  regions::Path& path = drawn_.paths[0];
  const regions::Point point = snapped(place, drawn_.kind);
  if (drawn_.kind == regions::Kind::Freehand) {
    if (regions::distanceBetween(point, path.back()) * pixelSide() >= 2) path.push_back(point);
  } else if (drawn_.isBoxed()) {
    // The first corner stays, though the drag may go to any side of it.
    const double side = std::max(std::abs(point.y - path[0].y), std::abs(point.x - path[0].x));
    path[1] = !regular ? point
                       : regions::Point{path[0].y + std::copysign(side, point.y - path[0].y),
                                        path[0].x + std::copysign(side, point.x - path[0].x)};
  } else if (regular && path.size() > 1) {
    const regions::Region edge{regions::Kind::Line, {regions::Path(2, path[path.size() - 2])}};
    path.back() = regions::withHandleAt(edge, {.index = 1}, point, true).paths[0][1];
  } else {
    path.back() = point;
  }
  view_.refreshAnnotations();
}

void RegionTool::addCorner(const QPointF& place) {
  drawTo(place, QGuiApplication::keyboardModifiers().testFlag(Qt::ShiftModifier));
  regions::Path& path = drawn_.paths[0];
  const auto is_near = [&](const regions::Point& point) {
    return QLineF(placeOf(point), place).length() <= kGrabReach;
  };
  if (drawn_.isArea() && path.size() > 3 && is_near(path.front())) return finishDrawing();
  if (!is_near(path[path.size() - 2]) && path.back() != path[path.size() - 2]) path.push_back(path.back());
  view_.refreshAnnotations();
}

void RegionTool::finishDrawing() {
  if (drawn_.paths.empty()) return;
  regions::Region region = std::exchange(drawn_, {});
  regions::Path& path = region.paths[0];
  if (gesture_ == Gesture::Clicks) path.pop_back();
  endGesture();
  const regions::Region* selected = scene_.single();
  if (region.kind == regions::Kind::Points && selected != nullptr && selected->kind == region.kind)
    return scene_.reshape({regions::withPoint(*selected, path[0])}, tr("Add Point"));
  const bool has_size = region.isBoxed() ? path[0].y != path[1].y && path[0].x != path[1].x
                        : region.kind == regions::Kind::Line ? regions::lengthOf(region) > 0
                                                             : !region.isArea() || path.size() > 2;
  if (has_size) scene_.add({region}, tr("Draw Region"));
}

void RegionTool::drawInMiddle(regions::Kind kind) {
  const Shape& shape = scene_.node()->info.shape;
  const QRectF slice(placeOf({}), placeOf({static_cast<double>(shape.y), static_cast<double>(shape.x)}));
  const QRectF sight = slice.normalized().intersected(view_.rect());
  const double radius = std::min(sight.width(), sight.height()) / 6;
  drawn_ = {kind, {regions::Path()}};
  const int corners = kind == regions::Kind::Points     ? 1
                      : kind == regions::Kind::Polygon  ? 5
                      : kind == regions::Kind::Freehand ? 64
                                                        : 2;
  for (int i = 0; i < corners; ++i) {
    const double angle =
        2 * std::numbers::pi * (static_cast<double>(i) / corners + (drawn_.isBoxed() ? 0.625 : 0.5));
    const QPointF away = QPointF(std::cos(angle), std::sin(angle)) * (corners > 1 ? radius : 0);
    drawn_.paths[0].push_back(snapped(sight.center() + away, kind));
  }
  finishDrawing();
}

void RegionTool::nudge(const regions::Point& step, bool resize) {
  regions::Regions shapes = scene_.selected();
  for (regions::Region& region : shapes) {
    if (!resize) {
      region = regions::movedBy(region, step);
      continue;
    }
    const std::vector<regions::Handle> handles = regions::handlesOf(region);
    const regions::Handle& last = region.isBoxed() ? handles[4] : handles.back();
    region = regions::withHandleAt(region, last, {last.point.y + step.y, last.point.x + step.x}, false);
  }
  scene_.reshape(shapes, resize ? tr("Reshape Region") : tr("Move Region"));
}

std::function<void()> RegionTool::actionOfKey(const QKeyEvent& key, bool on_canvas) {
  const int code = key.key();
  const bool enters = code == Qt::Key_Return || code == Qt::Key_Enter;
  const bool deletes = code == Qt::Key_Delete || code == Qt::Key_Backspace;
  if ((on_canvas && !showsSlice()) || gesture_ == Gesture::Pan) return {};
  if (gesture_ != Gesture::None) {
    if (gesture_ == Gesture::Clicks && enters) return [this] { finishDrawing(); };
    if (gesture_ == Gesture::Clicks && deletes && drawn_.paths[0].size() > 2) {
      return [this] {
        drawn_.paths[0].erase(drawn_.paths[0].end() - 2);
        view_.refreshAnnotations();
      };
    }
    if (code == Qt::Key_Escape || deletes) return [this] { endGesture(); };
    return {};
  }
  if (enters && on_canvas && kind_) return [this, kind = *kind_] { drawInMiddle(kind); };
  const auto is_shown = [this](std::uint32_t index) { return scene_.shows(scene_.placed()[index]); };
  if (on_canvas ? std::ranges::none_of(scene_.selection(), is_shown) : scene_.selection().empty()) return {};
  if (deletes) return [this] { scene_.removeSelected(); };
  if (code == Qt::Key_Escape && !scene_.inMotion()) return [this] { scene_.document().select({}); };
  const bool is_arrow = code >= Qt::Key_Left && code <= Qt::Key_Down;
  if (!is_arrow || !on_canvas || key.modifiers().testAnyFlags(Qt::ShiftModifier | Qt::AltModifier)) return {};
  constexpr std::array<regions::Point, 4> kSteps = {{{0, -1}, {-1, 0}, {0, 1}, {1, 0}}};
  regions::Point step = kSteps[code - Qt::Key_Left];
  if (view_.viewport().stretch < 0) step.y = -step.y;
  return [this, step, resize = key.modifiers().testFlag(Qt::ControlModifier)] { nudge(step, resize); };
}

void RegionTool::endGesture() {
  gesture_ = Gesture::None;
  scene_.document().dropDraft();
  view_.refreshAnnotations();
}

}  // namespace lamina::ui
