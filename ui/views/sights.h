#pragma once

class QMenu;
class QWidget;

namespace lamina::ui {

class RecipeDocument;
class SliceView;
class Viewer;

struct SightWidgets {
  /// The canvas, over the row that chooses its view.
  QWidget* image = nullptr;
  /// For the sidebar.
  QWidget* controls = nullptr;
};

/// Gives `view` the other views of a volume, and `menu` their commands.
SightWidgets withSights(SliceView& view, Viewer& viewer, RecipeDocument& document, QMenu& menu);

}  // namespace lamina::ui
