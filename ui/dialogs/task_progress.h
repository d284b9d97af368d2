#pragma once

#include <QString>

class QWidget;

namespace lamina::ui {

class Viewer;

/// Shows the progress of the viewer's task, with a button to stop it, from when it has lasted a moment until
/// it ends.
void showTaskProgress(Viewer& viewer, const QString& what, QWidget* window);

}  // namespace lamina::ui
