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

}  // namespace lamina
