#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

namespace lamina::ui {

inline QString qString(std::string_view utf8) {
  return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

/// For sizes such as "512 x 256".
inline QString withTimesSigns(std::string_view utf8) {
  return qString(utf8).replace(" x ", " × ");
}

inline QString textOfPath(const std::filesystem::path& path) {
  return QString::fromStdU16String(path.u16string());
}

inline std::filesystem::path pathOfText(const QString& text) {
  return text.toStdU16String();
}

/// A tooltip that wraps, and in which nothing is taken for markup.
inline QString plainTip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space: pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace lamina::ui
