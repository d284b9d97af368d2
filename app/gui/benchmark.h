#pragma once

#include <string>

#include "ui/main_window.h"

namespace lamina::gui {

/// Scrubs through the stack on show, then changes a number of the recipe's first step again and again, and
/// reports the median times. The window must be idle and show a picture.
std::string benchmarkWindow(ui::MainWindow& window);

}  // namespace lamina::gui
