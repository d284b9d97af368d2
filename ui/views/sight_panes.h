#pragma once

#include <QObject>

#include "ui/canvas/slice_view.h"
#include "ui/canvas/vantage.h"
#include "ui/views/plane_layout.h"

namespace lamina::ui {

/// The orthogonal, oblique and 3D views on a SliceView, with the mouse's part in them.
class SightPanes : public QObject, public Vantage {
 public:
  /// `view` owns this.
  SightPanes(Viewer& viewer, SliceView& view);

  void compose(const preview::Picture& picture, const QRect& area,
               const std::shared_ptr<const LabelStyles>& styles, Drawing& drawing) const override;
  std::optional<Spot> spotAt(const preview::Picture& picture, QPointF point) const override;
  double zoom() const override;
  void zoomTo(double zoom, std::optional<QPointF> about) override;

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Drag : std::uint8_t { None, Pan, Cross, Turn };

  /// That of the picture on show, which may be behind the view state's.
  const views::Cut& cutOnShow() const { return viewer_.frame().request->cut; }
  PlaneLayout layoutOf(const preview::Picture& picture, const Camera& camera) const;
  /// Of the picture after the step. There must be one.
  PlaneLayout layout() const;
  Viewport volumeViewport(const views::VolumeLook& look) const;

  bool press(const QMouseEvent& event);
  void move(QPointF to);
  void release(const QMouseEvent& event);
  bool turnWheel(const QWheelEvent& event);
  void crossAt(QPointF pixel);

  Viewer& viewer_;
  SliceView& view_;
  Drag drag_ = Drag::None;
  /// Of the layout's panes, the one in which the drag began.
  std::size_t dragged_pane_ = 0;
  QPointF drag_start_;
  QPointF drag_last_;
  bool strayed_ = false;
  int wheel_angle_ = 0;
};

/// Moves the crossing of the planes by so many voxels, within the stack.
void moveCrossing(Viewer& viewer, const Zyx<Index>& by);

/// Turns the volume or the oblique plane, whichever is on show, as a push to the right and downward would.
void pushNearSide(views::Sight& sight, QPointF degrees);

}  // namespace lamina::ui
