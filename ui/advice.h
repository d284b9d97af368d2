#pragma once

#include <QString>

namespace lamina::ui {

/// The libraries' messages advise flags of the command line. This puts the window's menus in their place.
QString inWindowWords(QString message);

}  // namespace lamina::ui
