#pragma once

#include <QRect>

#include "ops/steps/section.h"
#include "pipeline/views/sighting.h"
#include "ui/view/camera.h"

namespace lamina::ui {

/// Where one plane is on the canvas, in device pixels.
struct PlanePane {
  views::View view = views::View::XY;
  QRect area{};
  Viewport viewport{};
};

/// The planes of a cut on a canvas, all at one scale and centred on one point of the stack. Points of the
/// stack are in voxels, with the middle of each at its whole numbers.
class PlaneLayout {
 public:
  /// `sight` is not of the 3D view. `ratio` is the screen's device pixels per unit.
  PlaneLayout(const StackInfo& stack, const views::Sight& sight, Index z, const Camera& camera, QSize canvas,
              double ratio);

  const std::vector<PlanePane>& panes() const { return panes_; }
  /// Null between the panes.
  const PlanePane* paneAt(QPointF pixel) const;
  const steps::SectionGrid& grid() const { return grid_; }
  /// The same picture, by a camera that does not fit.
  Camera camera() const;

  /// The point of a pane's plane at a pixel of the canvas.
  Vector pointAt(const PlanePane& pane, QPointF pixel) const;
  /// Where a point is seen in a pane, from the canvas's corner.
  QPointF pixelOf(const PlanePane& pane, const Vector& point) const;
  /// With the stack moved by so many pixels of a pane.
  Camera panned(const PlanePane& pane, QPointF by) const;

 private:
  void layOutOrthogonal(const views::Sight& sight, const Camera& camera, QSize canvas, double ratio);
  void layOutOblique(const views::Sight& sight, const Camera& camera, QSize canvas);

  views::View view_;
  steps::SectionGrid grid_;
  Vector crossing_;
  /// The point in the middle of every pane.
  Vector centre_;
  /// Device pixels for the shortest side of a voxel.
  double scale_ = 1;
  std::vector<PlanePane> panes_;
};

/// The axes that run right and down in XY, XZ or YZ. Axis 0 is z.
inline int axisRight(views::View view) {
  return view == views::View::YZ ? 0 : 2;
}
inline int axisDown(views::View view) {
  return view == views::View::XZ ? 0 : 1;
}

inline Vector pointOf(const Zyx<Index>& voxel) {
  return {static_cast<double>(voxel.z), static_cast<double>(voxel.y), static_cast<double>(voxel.x)};
}

}  // namespace lamina::ui
