#pragma once

#include <QScreen>
#include <QWidget>

namespace lamina::ui {

/// Gives a dialog that size, or as much of it as its screen has room for with a frame.
inline void resizeWithinScreen(QWidget& dialog, QSize wanted) {
  dialog.resize(wanted.boundedTo(dialog.screen()->availableSize() - QSize(32, 64)));
}

}  // namespace lamina::ui
