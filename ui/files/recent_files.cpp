#include "ui/files/recent_files.h"

#include <QFileInfo>
#include <QSettings>

namespace lamina::ui {
namespace {

constexpr const char* kRecentKey = "files/recent";
constexpr qsizetype kMostRecent = 10;

}  // namespace

QList<QStringList> recentFiles() {
  QList<QStringList> entries;
  for (const QVariant& entry : QSettings().value(kRecentKey).toList()) {
    if (!entry.toStringList().isEmpty()) entries.append(entry.toStringList());
  }
  return entries;
}

void addRecentFiles(const QStringList& paths) {
  QVariantList entries{QVariant(paths)};
  for (const QStringList& older : recentFiles()) {
    if (older != paths && entries.size() < kMostRecent) entries.append(QVariant(older));
  }
  QSettings().setValue(kRecentKey, entries);
}

void clearRecentFiles() {
  QSettings().remove(kRecentKey);
}

QString recentFolder() {
  const QList<QStringList> entries = recentFiles();
  return entries.isEmpty() ? QString() : QFileInfo(entries.front().front()).path();
}

}  // namespace lamina::ui
