#pragma once

#include <string>

#include "ui/canvas/annotator.h"
#include "ui/view/readout.h"

namespace lamina::ui {

/// Shows a SliceView's pictures that have sightings, in place of their slices. Points are in device pixels.
class Vantage {
 public:
  virtual ~Vantage() = default;

  /// Adds its panes, as far as they lie within `area`, and their tags. `styles` may be null.
  virtual void compose(const preview::Picture& picture, const QRect& area,
                       const std::shared_ptr<const LabelStyles>& styles, Drawing& drawing) const = 0;
  virtual std::optional<Spot> spotAt(const preview::Picture& picture, QPointF point) const = 0;
  /// As that of a Camera.
  virtual double zoom() const = 0;
  /// Without a point, about the middle.
  virtual void zoomTo(double zoom, std::optional<QPointF> about) = 0;
};

}  // namespace lamina::ui
