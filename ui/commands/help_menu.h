#pragma once

class QMenu;
class QWidget;

namespace lamina::ui {

/// `window` owns it.
QMenu* makeHelpMenu(QWidget* window);

}  // namespace lamina::ui
