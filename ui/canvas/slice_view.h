#pragma once

#include "ui/canvas/annotator.h"
#include "ui/canvas/canvas.h"
#include "ui/canvas/vantage.h"
#include "ui/canvas/voxel_probe.h"
#include "ui/figures/channel_panels.h"
#include "ui/viewer.h"

namespace lamina::ui {

/// A click on a picture.
struct SliceClick {
  const preview::Picture& picture;
  /// The point of an XY slice, where a voxel's middle is at its whole number.
  double y = 0;
  double x = 0;
  /// 0 where there is no object.
  Index label = 0;
  Qt::KeyboardModifiers modifiers{};
  /// In other views, only the label is known.
  bool on_slice = true;
};

/// The canvas that shows a viewer's slice, with the mouse's part in that: pan, zoom, step, split and readout.
class SliceView : public Canvas {
  Q_OBJECT

 public:
  SliceView(Viewer& viewer, GlSurfacePool* surfaces, QWidget* parent = nullptr);

  /// The picture is laid out in the first of them, which is all of the canvas unless channels stand apart.
  ChannelPanels panels() const { return {viewer_, deviceSize(), devicePixelRatioF()}; }
  /// Of the XY slice, whether or not that is on show.
  Viewport viewport() const;
  /// Of what is on show.
  double zoom() const;
  /// The picture is another view than XY, which the vantage draws.
  bool showsSightings() const;
  void setVantage(Vantage* vantage) { vantage_ = vantage; }
  /// About the pointer if that is over the canvas, and otherwise about the middle.
  void zoomTo(double zoom);
  /// While a stack is on its way, an empty canvas does not ask for one.
  void setExpectant(bool expectant);
  /// It is asked for every picture, until it is replaced. May be null.
  void setAnnotator(const Annotator* annotator) { annotator_ = annotator; }
  const Annotator* annotator() const { return annotator_; }
  /// Likewise, for lines over the picture.
  void setSketcher(std::function<std::vector<Sketch>()> sketcher) { sketcher_ = std::move(sketcher); }
  void refreshAnnotations() { refresh(); }
  bool pointerIsOnSplit() const;
  /// Emits clicked() for a point of the first panel, in device pixels.
  void reportClick(const QPointF& at, Qt::KeyboardModifiers modifiers);

 signals:
  void viewportChanged();
  void readoutChanged(const QString& text);
  void pressed();
  /// The button has gone down and up without a drag. Connect to it directly.
  void clicked(const lamina::ui::SliceClick& click);

 protected:
  Drawing compose() const override;

  void resizeEvent(QResizeEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void leaveEvent(QEvent* event) override;

 private:
  enum class Drag : std::uint8_t { None, Pan, Split };

  /// What there is to see of the picture before the step, or of the one after it. `area` is in device pixels.
  struct Side {
    const preview::Picture& picture;
    QRect area;
    Viewport viewport;
  };

  void follow();
  void askForWindows();
  void updateReadout();
  /// As for readout(). Nothing while they are on their way.
  std::optional<std::vector<std::string>> valuesAt(const preview::Picture& picture, const Spot& spot);
  void updateCursor();
  Viewport viewportFor(const StackInfo& stack) const;
  /// The split, if both of its sides are there to be shown.
  std::optional<double> split() const;
  /// The pictures before and after the step, each with its part of the canvas.
  std::vector<std::pair<const preview::Picture*, QRect>> halves() const;
  /// Those that are XY slices.
  std::vector<Side> sides() const;
  Overlay overlay() const;

  Viewer& viewer_;
  VoxelProbe probe_;
  const Annotator* annotator_ = nullptr;
  Vantage* vantage_ = nullptr;
  std::function<std::vector<Sketch>()> sketcher_;
  /// In device pixels.
  std::optional<QPointF> pointer_;
  Drag drag_ = Drag::None;
  QPointF drag_start_;
  /// The pointer has gone further than it does during a click.
  bool strayed_ = false;
  Viewport drag_viewport_;
  int wheel_angle_ = 0;
  /// The picture on show is marked as outdated when this runs out.
  QTimer patience_;
  std::shared_ptr<const preview::Request> on_show_;
  bool overdue_ = false;
  bool expectant_ = false;
};

}  // namespace lamina::ui
