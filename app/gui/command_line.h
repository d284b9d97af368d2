#pragma once

#include <QSize>
#include <QStringList>
#include <optional>

#include "app/devices.h"
#include "pipeline/views/sight.h"
#include "ui/canvas/display_path.h"
#include "ui/files/opener.h"
#include "ui/theme/theme.h"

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
  std::optional<views::View> view{};
  std::optional<RayMode> mode{};
  std::optional<QSize> window_size{};
  std::optional<ui::theme::Look> look{};
  bool side_by_side = false;
  QString screenshot{};
  bool benchmark = false;
  /// From LAMINA_TRACE.
  bool trace = false;

  /// Nobody is at the window.
  bool isScripted() const { return benchmark || !screenshot.isEmpty(); }
};

/// `arguments` begin with the program's name. Needs no display. Throws UsageError.
Settings readSettings(const QStringList& arguments);

}  // namespace lamina::gui
