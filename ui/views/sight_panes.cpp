#include "ui/views/sight_panes.h"

#include <QMouseEvent>
#include <QWheelEvent>
#include <cmath>

#include "ops/shade.h"
#include "ui/canvas/picture_panes.h"
#include "ui/theme/theme.h"
#include "ui/views/guides.h"

namespace lamina::ui {
namespace {

Zyx<Index> voxelNearest(const Vector& point) {
  const auto nearest = [](double at) { return static_cast<Index>(std::floor(at + 0.5)); };
  return {nearest(point.z), nearest(point.y), nearest(point.x)};
}

void setCrossing(Viewer& viewer, const Zyx<Index>& voxel) {
  const Zyx<Index> within = views::Cut{.y = voxel.y, .x = voxel.x}.crossing(viewer.info().shape, voxel.z);
  viewer.editView([&](ViewState& view) {
    view.position.z = within.z;
    view.sight.cut.y = within.y;
    view.sight.cut.x = within.x;
  });
}

}  // namespace

void moveCrossing(Viewer& viewer, const Zyx<Index>& by) {
  const Zyx<Index> from = viewer.view().sight.cut.crossing(viewer.info().shape, viewer.view().position.z);
  setCrossing(viewer, {from.z + by.z, from.y + by.y, from.x + by.x});
}

void pushNearSide(views::Sight& sight, QPointF degrees) {
  const bool in_3d = sight.cut.view == views::View::Volume;
  Orientation& orientation = in_3d ? sight.look.orientation : sight.cut.oblique;
  // The angles of a plane are those of its step, which sees it from the other side.
  orientation = orientation.pushed(sight.isUpward(sight.cut.view) ? -degrees.x() : degrees.x(), degrees.y());
}

SightPanes::SightPanes(Viewer& viewer, SliceView& view) : QObject(&view), viewer_(viewer), view_(view) {
  view_.setVantage(this);
  view_.installEventFilter(this);
}

PlaneLayout SightPanes::layoutOf(const preview::Picture& picture, const Camera& camera) const {
  return {picture.node->info,    {.cut = cutOnShow(), .y_upward = viewer_.view().sight.y_upward},
          picture.position.z,    camera,
          view_.panels().size(), view_.devicePixelRatioF()};
}

PlaneLayout SightPanes::layout() const {
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  if (!picture) throw std::logic_error("There is no picture to lay out");
  return layoutOf(*picture, viewer_.view().camera);
}

Viewport SightPanes::volumeViewport(const views::VolumeLook& look) const {
  return views::outlineSighting(viewer_.info(), {.view = views::View::Volume})
      .fitted(view_.panels().size().width(), view_.panels().size().height(), {.look = look});
}

void SightPanes::compose(const preview::Picture& picture, const QRect& area,
                         const std::shared_ptr<const LabelStyles>& styles, Drawing& drawing) const {
  const ViewState& state = viewer_.view();
  const double ratio = view_.devicePixelRatioF();
  const auto sceneOf = [&](const Viewport& viewport) {
    return Scene{.viewport = viewport, .background = theme::kCanvasRgb, .styles = styles};
  };
  const auto add = [&](views::View view, const Pane& pane) {
    if (pane.area().intersects(area))
      addPanes(picture, view, pane.within(area), state, std::max(1, static_cast<int>(ratio)), drawing.panes);
  };
  const auto tag = [&](const Tag& text) {
    if (area.contains((text.at * ratio).toPoint())) drawing.overlay.tags.push_back(text);
  };

  const views::View view = cutOnShow().view;
  if (view == views::View::Volume) {
    const views::Sighting& sighting = picture.sightings.front();
    const QSize size = view_.panels().size();
    std::vector<Pane> all;
    addPanes(picture, view, {{}, sceneOf(sighting.fitted(size.width(), size.height(), state.sight))}, state,
             std::max(1, static_cast<int>(ratio)), all);
    sighting.finish(all.front().scene, state.sight, ratio);
    drawing.panes.push_back(all.front().within(area));
    return;
  }

  const PlaneLayout planes = layoutOf(picture, state.camera);
  const StackInfo& info = picture.node->info;
  for (const PlanePane& pane : planes.panes()) {
    Scene scene = sceneOf(pane.viewport);
    if (view == views::View::Oblique) {
      scene.strokes =
          obliqueGuidesOf(planes, pointOf(cutOnShow().crossing(info.shape, picture.position.z)), ratio);
    } else {
      const bool three = view == views::View::Orthogonal;
      if (three) scene.strokes = crosshairOf(planes, pane, info, state.sight.cut, state.position.z, ratio);
      tag(tagOf(pane, three && pane.view == views::View::XZ, ratio));
    }
    add(pane.view, {pane.area.topLeft(), std::move(scene)});
  }
}

std::optional<Spot> SightPanes::spotAt(const preview::Picture& picture, QPointF point) const {
  if (cutOnShow().view == views::View::Volume) return {};
  const PlaneLayout planes = layoutOf(picture, viewer_.view().camera);
  const PlanePane* pane = planes.paneAt(point);
  if (pane == nullptr) return {};
  const QPoint pixel(static_cast<int>(point.x()), static_cast<int>(point.y()));
  const Viewport& viewport = pane->viewport;
  return Spot{pane->view, voxelNearest(planes.pointAt(*pane, QPointF(pixel) + QPointF(0.5, 0.5))),
              voxelUnder(pixel.y() - pane->area.y(), viewport.top, viewport.zoomDown()),
              voxelUnder(pixel.x() - pane->area.x(), viewport.left, viewport.zoom)};
}

double SightPanes::zoom() const {
  if (cutOnShow().view != views::View::Volume) return layout().camera().zoom;
  return volumeViewport(viewer_.view().sight.look).zoom;
}

void SightPanes::zoomTo(double zoom, std::optional<QPointF> about) {
  if (cutOnShow().view == views::View::Volume) {
    views::VolumeLook look = viewer_.view().sight.look;
    const Viewport before = volumeViewport(look);
    const QPointF from_middle = about ? *about - QPointF(before.width, before.height) / 2 : QPointF();
    // The diagonal, in pixels, before and after.
    const double was = look.zoom * std::min(before.width, before.height);
    const double is = was * zoom / before.zoom;
    look.zoom *= zoom / before.zoom;
    look.right += from_middle.x() * (1 / is - 1 / was);
    look.down += from_middle.y() * (1 / is - 1 / was);
    return viewer_.editView([&](ViewState& view) { view.sight.look = look; });
  }

  const PlaneLayout before = layout();
  Camera camera = before.camera();
  camera.zoom = zoom;
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  if (const PlanePane* pane = about ? before.paneAt(*about) : nullptr; pane != nullptr && picture) {
    const PlaneLayout after = layoutOf(*picture, camera);
    const PlanePane& same = after.panes()[pane - before.panes().data()];
    camera = after.panned(same, *about - after.pixelOf(same, before.pointAt(*pane, *about)));
  }
  viewer_.editView([&](ViewState& view) { view.camera = camera; });
}

bool SightPanes::eventFilter(QObject* /*watched*/, QEvent* event) {
  const QEvent::Type type = event->type();
  const bool presses = type == QEvent::MouseButtonPress || type == QEvent::MouseButtonDblClick;
  const bool drags = drag_ != Drag::None && (type == QEvent::MouseMove || type == QEvent::MouseButtonRelease);
  if (!presses && !drags && type != QEvent::Wheel) return false;
  if (!view_.showsSightings()) {
    drag_ = Drag::None;
    return false;
  }
  if (type == QEvent::Wheel) return turnWheel(*static_cast<QWheelEvent*>(event));
  const auto& mouse = *static_cast<QMouseEvent*>(event);
  if (presses) return press(mouse);
  if (type == QEvent::MouseMove) {
    move(view_.toDevice(mouse.position()));
    // The view keeps the readout.
    return false;
  }
  release(mouse);
  return true;
}

bool SightPanes::press(const QMouseEvent& event) {
  if (view_.pointerIsOnSplit()) return false;
  if (event.button() != Qt::LeftButton && event.button() != Qt::MiddleButton) return true;
  drag_start_ = drag_last_ = view_.toDevice(event.position());
  strayed_ = false;
  const views::View view = cutOnShow().view;
  const bool pans = event.button() == Qt::MiddleButton || event.modifiers().testFlag(Qt::ShiftModifier) ||
                    view == views::View::XZ || view == views::View::YZ;
  drag_ = pans ? Drag::Pan : view == views::View::Orthogonal ? Drag::Cross : Drag::Turn;
  dragged_pane_ = 0;
  if (view == views::View::Orthogonal) {
    const PlaneLayout planes = layout();
    const PlanePane* pane = planes.paneAt(drag_start_);
    if (pane != nullptr) dragged_pane_ = pane - planes.panes().data();
    if (pane == nullptr) drag_ = Drag::Pan;
  }
  emit view_.pressed();
  if (drag_ == Drag::Cross) crossAt(drag_start_);
  return true;
}

void SightPanes::crossAt(QPointF pixel) {
  const PlaneLayout planes = layout();
  if (dragged_pane_ >= planes.panes().size()) return;
  const PlanePane& pane = planes.panes()[dragged_pane_];
  const QPointF middle(std::floor(pixel.x()) + 0.5, std::floor(pixel.y()) + 0.5);
  Zyx<Index> voxel = voxelNearest(planes.pointAt(pane, middle));
  if (pane.view != views::View::Oblique) {
    // The picture on show may be behind the crossing.
    const int across = 3 - axisRight(pane.view) - axisDown(pane.view);
    voxel[across] =
        viewer_.view().sight.cut.crossing(viewer_.info().shape, viewer_.view().position.z)[across];
  }
  // Until it is panned, a camera follows z, and would run away from the pointer.
  if (!viewer_.view().camera.fit) viewer_.editView([&](ViewState& view) { view.camera = planes.camera(); });
  setCrossing(viewer_, voxel);
}

void SightPanes::move(QPointF to) {
  const double ratio = view_.devicePixelRatioF();
  strayed_ = strayed_ || (to - drag_start_).manhattanLength() > 3 * ratio;
  if (drag_ == Drag::Cross) return crossAt(to);
  if (!strayed_) return;
  const QPointF by = to - std::exchange(drag_last_, to);
  const bool in_3d = cutOnShow().view == views::View::Volume;
  viewer_.editView([&](ViewState& view) {
    views::VolumeLook& look = view.sight.look;
    if (drag_ == Drag::Turn) {
      const double degrees = (in_3d ? 0.4 : 0.25) / ratio;
      pushNearSide(view.sight, by * degrees);
    } else if (in_3d) {
      const double diagonal =
          look.zoom * std::min(view_.panels().size().width(), view_.panels().size().height());
      look.right += by.x() / diagonal;
      look.down += by.y() / diagonal;
    } else {
      const PlaneLayout planes = layout();
      view.camera = planes.panned(planes.panes()[std::min(dragged_pane_, planes.panes().size() - 1)], by);
    }
  });
}

void SightPanes::release(const QMouseEvent& event) {
  const Drag drag = std::exchange(drag_, Drag::None);
  if (strayed_ || event.button() != Qt::LeftButton) return;
  view_.reportClick(view_.panels().inFirst(drag_start_), event.modifiers());
  if (drag == Drag::Turn && cutOnShow().view == views::View::Oblique) crossAt(drag_start_);
}

bool SightPanes::turnWheel(const QWheelEvent& event) {
  const views::View view = cutOnShow().view;
  const QPointF at = view_.panels().inFirst(view_.toDevice(event.position()));
  // The view steps through time, and zooms by the ladder.
  const bool zooms =
      view == views::View::Volume || event.modifiers().testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
  if (event.modifiers().testFlag(Qt::AltModifier) || (zooms && view != views::View::Volume)) return false;
  if (zooms) {
    const double notches = event.angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep};
    zoomTo(std::clamp(zoom() * std::pow(1.2, notches), 1.0 / 512, 512.0), at);
    return true;
  }
  wheel_angle_ += event.angleDelta().y();
  const int notches = wheel_angle_ / QWheelEvent::DefaultDeltasPerStep;
  wheel_angle_ %= QWheelEvent::DefaultDeltasPerStep;

  const PlaneLayout planes = layout();
  const PlanePane* under = planes.paneAt(at);
  const views::View plane = (under != nullptr ? *under : planes.panes().front()).view;
  Zyx<Index> by;
  if (plane == views::View::Oblique) {
    const Vector& ahead = planes.grid().basis.ahead;
    const int axis = std::max(
        {0, 1, 2}, [&](int one, int other) { return std::abs(ahead[one]) < std::abs(ahead[other]); });
    by[axis] = ahead[axis] > 0 ? -notches : notches;
  } else {
    by[3 - axisRight(plane) - axisDown(plane)] = -notches;
  }
  moveCrossing(viewer_, by);
  return true;
}

}  // namespace lamina::ui
