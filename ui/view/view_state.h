#pragma once

#include "figure/look/appearance.h"
#include "figure/look/marks.h"
#include "pipeline/views/sight.h"
#include "ui/view/camera.h"

namespace lamina::ui {

/// How a stack is being looked at. None of it changes a voxel.
struct ViewState : Appearance {
  Index series = 0;
  /// It may lie outside the stack on show, so that it is still there after a look at a projection.
  preview::Position position{};
  Camera camera{};
  views::Sight sight{};
  Marks marks{};
  /// Where, from 0 to 1, the canvas is split between the selected step's input and its result.
  std::optional<double> split{};
  /// The step's input takes the whole canvas.
  bool peek = false;

  /// Brings the limits up to date with a picture. With `hold`, it only adds those that are missing.
  void follow(const preview::Picture& picture, bool is_source, bool hold);

  bool operator==(const ViewState&) const = default;
};

/// The view in which a stack opens.
ViewState openingView(std::string_view file_name, Index series, const StackInfo& info);

}  // namespace lamina::ui
