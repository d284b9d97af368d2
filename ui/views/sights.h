#pragma once

class QMenu;
class QWidget;

namespace lamina::ui {

class RecipeDocument;
class SliceView;
class Viewer;

/// Gives `view` the other views of a volume, and `menu` their commands. The widget holds it with their
/// controls.
QWidget* withSights(SliceView& view, Viewer& viewer, RecipeDocument& document, QMenu& menu);

}  // namespace lamina::ui
