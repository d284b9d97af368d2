#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace lamina {

/// In a step's object "op" names the operation, so a parameter of that name has another key.
inline constexpr std::string_view kKeyOfOpParameter = "operator";

/// JSON as any editor saves it: UTF-8 or UTF-16, with or without comments. `what` is for messages, such as
/// "recipe". Throws UsageError, also for a key that is given twice.
nlohmann::json parseJsonText(std::string_view bytes, std::string_view what);

}  // namespace lamina
