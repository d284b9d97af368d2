#pragma once

#include "regions/editing.h"
#include "ui/canvas/slice_view.h"
#include "ui/regions/region_scene.h"

namespace lamina::ui {

/// The regions on the canvas: it draws them there, and takes the mouse and the keys that make and change
/// them.
class RegionTool : public QObject {
  Q_OBJECT

 public:
  RegionTool(RegionScene& scene, SliceView& view, QObject* parent);

  /// What a drag draws. With none it pans.
  std::optional<regions::Kind> kind() const { return kind_; }
  void setKind(std::optional<regions::Kind> kind);
  /// Rings a point of the slice.
  void mark(std::optional<regions::Point> point);
  /// Delete and Esc act on the regions while `widget` has the keyboard.
  void takeKeysIn(QWidget& widget) { widget.installEventFilter(this); }
  /// Where a point of the slice is in the canvas.
  QPointF placeOf(const regions::Point& point) const;

 signals:
  /// A region has been right-clicked, and is selected. `position` is a point of the screen.
  void menuRequested(const QPoint& position);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Gesture : std::uint8_t {
    None,
    /// The view has the button.
    Pan,
    /// A new region grows with the drag.
    Drag,
    /// A new region grows with each click.
    Clicks,
    Move,
    Pull
  };

  bool showsSlice() const { return scene_.node() && !view_.showsSightings(); }
  std::vector<Sketch> sketches() const;
  regions::Point pointAt(const QPointF& place) const;
  /// To the corner of a pixel, or its middle, or a finer grid where pixels are large.
  regions::Point snapped(const QPointF& place, regions::Kind kind) const;
  /// In the widget's units.
  double pixelSide() const;
  std::optional<regions::Handle> handleAt(const QPointF& place) const;
  /// One whose outline is there, or else a selected area that is, or with `any_area` the smallest that is.
  std::optional<std::uint32_t> regionAt(const QPointF& place, bool any_area) const;
  /// What a press there would move.
  std::optional<std::uint32_t> movableAt(const QPointF& place) const;

  // Each says whether it has used the event up.
  bool press(const QMouseEvent& event);
  bool doubleClick(const QMouseEvent& event);
  void move(QMouseEvent& event);
  bool release(const QMouseEvent& event);
  /// Empty if the key is not for the regions.
  std::function<void()> actionOfKey(const QKeyEvent& key, bool on_canvas);

  void startDrawing(regions::Kind kind, const QPointF& place);
  void drawTo(const QPointF& place, bool regular);
  void addCorner(const QPointF& place);
  void finishDrawing();
  void drawInMiddle(regions::Kind kind);
  void nudge(const regions::Point& step, bool resize);
  void selectAt(const QPointF& place, Qt::KeyboardModifiers modifiers);
  void endGesture();

  RegionScene& scene_;
  SliceView& view_;
  std::optional<regions::Kind> kind_;
  Gesture gesture_ = Gesture::None;
  bool space_held_ = false;
  QPointF pressed_at_;
  regions::Point pressed_on_;
  /// The pointer has gone further than it does during a click.
  bool strayed_ = false;
  /// The new region. Its last point follows the pointer.
  regions::Region drawn_;
  /// The selected regions as they were at the press, and as they are now.
  regions::Regions held_;
  regions::Regions shaped_;
  regions::Handle handle_;
  bool reshaping_ = false;
  std::optional<regions::Point> mark_;
};

}  // namespace lamina::ui
