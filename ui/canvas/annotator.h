#pragma once

#include "figure/figure.h"
#include "pipeline/preview/reports.h"
#include "ui/canvas/drawing.h"

namespace lamina::ui {

/// Adds to a SliceView's pictures what is known about the things in them.
class Annotator {
 public:
  virtual ~Annotator() = default;

  /// May be null.
  virtual std::shared_ptr<const LabelStyles> stylesFor(const preview::Picture& picture) const = 0;
  /// The same for a figure, without the selection.
  virtual std::optional<figure::ObjectPaint> paintFor(const preview::Picture& picture) const = 0;
  /// `viewport` is in the widget's units, as the rings are.
  virtual std::vector<Ring> ringsFor(const preview::Picture& picture, const Viewport& viewport) const = 0;
};

}  // namespace lamina::ui
