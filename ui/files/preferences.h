#pragma once

#include <QList>
#include <QStringList>
#include <optional>

#include "io/raw_format.h"

// Kept in the user's settings.
namespace lamina::ui {

/// The newest first. Each is the absolute path of a file or a folder, or several that were opened together.
QList<QStringList> recentFiles();
void addRecentFiles(const QStringList& paths);
void clearRecentFiles();
/// Where a file dialog should start.
QString recentFolder();

bool prefersCompression();
void setPrefersCompression(bool compress);

/// Whether MRC files open with y upward.
bool prefersMrcUpward();
void setPrefersMrcUpward(bool upward);

io::RawFormat lastRawFormat();
void setLastRawFormat(const io::RawFormat& format);

/// The recipe that the last window was closed with, as JSON. Empty if there has been none.
QString lastRecipe();
void setLastRecipe(const QString& json);

bool prefersLightTheme();
void setPrefersLightTheme(bool light);

/// Nothing if it is to come from what is free.
std::optional<Index> preferredBudgetBytes();
void setPreferredBudgetBytes(std::optional<Index> bytes);

struct WindowLayout {
  /// As QWidget::saveGeometry() gives it.
  QByteArray geometry{};
  /// 0 if it is not known.
  int sidebar_width = 0;
  bool has_sidebar = true;
  bool side_by_side = false;
};

WindowLayout lastLayout();
void setLastLayout(const WindowLayout& layout);

/// From now on this program's settings, and Qt's own, are kept in `folder` and not among the user's.
void keepSettingsIn(const QString& folder);

}  // namespace lamina::ui
