#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/box.h"

namespace lamina::io {

/// Named texts, which is what most headers are.
struct KeyValues {
  std::map<std::string, std::string, std::less<>> entries{};

  /// Reads lines of "key = value" and passes over others. Of two equal keys the first counts.
  static KeyValues parse(std::string_view text, char separator = '=');

  bool has(std::string_view key) const { return entries.contains(key); }
  /// Empty if the key is missing.
  std::string_view text(std::string_view key) const;
  std::optional<double> number(std::string_view key) const;
  std::optional<Index> integer(std::string_view key) const;
};

}  // namespace lamina::io
