#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>

#include "core/box.h"

namespace lamina {

/// A whole number is written without a fraction. JSON has no NaN or infinity, so they become null.
inline nlohmann::ordered_json jsonNumber(double value) {
  const bool whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
  return whole ? nlohmann::ordered_json(static_cast<Index>(value)) : nlohmann::ordered_json(value);
}

template <class T>
nlohmann::ordered_json valueOrNull(const std::optional<T>& value) {
  return value ? nlohmann::ordered_json(*value) : nlohmann::ordered_json();
}

inline nlohmann::ordered_json textOrNull(std::string_view text) {
  return text.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(text);
}

/// With a line end. Text that is not UTF-8 gets replacement characters.
inline std::string jsonText(const nlohmann::ordered_json& json, bool indented = false) {
  return json.dump(indented ? 2 : -1, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace lamina
