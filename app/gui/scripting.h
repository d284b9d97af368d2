#pragma once

#include <QString>
#include <functional>

#include "ui/main_window.h"

// What lets a script watch and photograph the window.
namespace lamina::gui {

/// Prints a line to standard error, with the Unix time, when the first slice is drawn, when the display path
/// changes and for each picture.
void traceWindow(ui::MainWindow& window);

/// Handles events until `done` says so. Throws Cancelled if the window is closed first.
void runUntil(const ui::MainWindow& window, const std::function<bool()>& done);

/// Saves the window as the screen shows it. Throws Error.
void saveScreenshot(ui::MainWindow& window, const QString& path);

}  // namespace lamina::gui
