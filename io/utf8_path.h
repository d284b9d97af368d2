#pragma once

#include <filesystem>
#include <string>
#include <string_view>

// Lamina's text is UTF-8 on every system, which a path's own narrow strings are not on Windows.
namespace lamina::io {

inline std::filesystem::path pathFromUtf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

inline std::string toUtf8(const std::filesystem::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

}  // namespace lamina::io
