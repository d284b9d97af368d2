#pragma once

class QWidget;

namespace lamina::ui {

/// Lists every command in the menu bar of `window` that has a key, and what the mouse does. It stays open
/// while the user works.
void showShortcutSheet(QWidget* window);

}  // namespace lamina::ui
