#pragma once

#include <QList>
#include <QStringList>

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

io::RawFormat lastRawFormat();
void setLastRawFormat(const io::RawFormat& format);

/// The recipe that the last window was closed with, as JSON. Empty if there has been none.
QString lastRecipe();
void setLastRecipe(const QString& json);

}  // namespace lamina::ui
