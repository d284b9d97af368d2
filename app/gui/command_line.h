#pragma once

#include <QSize>
#include <QStringList>
#include <optional>

#include "app/devices.h"
#include "ui/canvas/display_path.h"
#include "ui/files/opener.h"

namespace lamina::gui {

/// What the arguments and the environment ask of the program.
struct Settings {
  /// To be printed in place of opening a window: the help or the version.
  std::string answer{};
  ui::Input input{};
  std::filesystem::path recipe{};
  app::Device device = app::Device::Auto;
  std::optional<Index> memory_bytes{};
  /// From LAMINA_DISPLAY.
  std::optional<ui::DisplayPath> display{};
  std::optional<QSize> window_size{};
  QString screenshot{};
  bool benchmark = false;
  /// From LAMINA_TRACE.
  bool trace = false;
};

/// `arguments` begin with the program's name. Needs no display. Throws UsageError.
Settings readSettings(const QStringList& arguments);

}  // namespace lamina::gui
