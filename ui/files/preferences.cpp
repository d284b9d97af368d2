#include "ui/files/preferences.h"

#include <QFileInfo>
#include <QSettings>

#include "core/error.h"

namespace lamina::ui {
namespace {

constexpr const char* kRecentKey = "files/recent";
constexpr const char* kCompressKey = "files/compress";
constexpr const char* kMrcUpwardKey = "files/mrc-y-upward";
constexpr const char* kRawKey = "files/raw";
constexpr const char* kLastRecipeKey = "recipe/last";
constexpr const char* kBudgetKey = "memory/budget-bytes";
constexpr const char* kThemeKey = "window/theme";
constexpr const char* kGeometryKey = "window/geometry";
constexpr const char* kSidebarWidthKey = "window/sidebar-width";
constexpr const char* kSidebarKey = "window/sidebar";
constexpr const char* kSideBySideKey = "window/side-by-side";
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

bool prefersCompression() {
  return QSettings().value(kCompressKey).toBool();
}

void setPrefersCompression(bool compress) {
  QSettings().setValue(kCompressKey, compress);
}

bool prefersMrcUpward() {
  return QSettings().value(kMrcUpwardKey).toBool();
}

void setPrefersMrcUpward(bool upward) {
  QSettings().setValue(kMrcUpwardKey, upward);
}

io::RawFormat lastRawFormat() {
  try {
    return io::parseRawFormat(QSettings().value(kRawKey).toString().toStdString());
  } catch (const UsageError&) {
    return {.shape = {.z = 0, .y = 512, .x = 512}};
  }
}

void setLastRawFormat(const io::RawFormat& format) {
  QSettings().setValue(kRawKey, QString::fromStdString(io::formatRawFormat(format)));
}

QString lastRecipe() {
  return QSettings().value(kLastRecipeKey).toString();
}

void setLastRecipe(const QString& json) {
  QSettings().setValue(kLastRecipeKey, json);
}

bool prefersLightTheme() {
  return QSettings().value(kThemeKey).toString() == "light";
}

void setPrefersLightTheme(bool light) {
  QSettings().setValue(kThemeKey, light ? "light" : "dark");
}

std::optional<Index> preferredBudgetBytes() {
  const Index bytes = QSettings().value(kBudgetKey).toLongLong();
  return bytes > 0 ? std::optional(bytes) : std::nullopt;
}

void setPreferredBudgetBytes(std::optional<Index> bytes) {
  QSettings().setValue(kBudgetKey, qlonglong{bytes.value_or(0)});
}

WindowLayout lastLayout() {
  const QSettings settings;
  return {settings.value(kGeometryKey).toByteArray(), settings.value(kSidebarWidthKey).toInt(),
          settings.value(kSidebarKey, true).toBool(), settings.value(kSideBySideKey).toBool()};
}

void setLastLayout(const WindowLayout& layout) {
  QSettings settings;
  settings.setValue(kGeometryKey, layout.geometry);
  if (layout.sidebar_width > 0) settings.setValue(kSidebarWidthKey, layout.sidebar_width);
  settings.setValue(kSidebarKey, layout.has_sidebar);
  settings.setValue(kSideBySideKey, layout.side_by_side);
}

void keepSettingsIn(const QString& folder) {
  QSettings::setDefaultFormat(QSettings::IniFormat);
  for (const QSettings::Format format : {QSettings::IniFormat, QSettings::NativeFormat})
    QSettings::setPath(format, QSettings::UserScope, folder);
}

}  // namespace lamina::ui
