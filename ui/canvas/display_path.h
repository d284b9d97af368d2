#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace lamina::ui {

/// How pixels get from a back end to the screen.
enum class DisplayPath : std::uint8_t { Interop, Copy, Cpu };

/// For the status bar.
std::string_view nameOf(DisplayPath path);
/// As LAMINA_DISPLAY has it: "interop", "copy" or "cpu".
std::string_view keyOf(DisplayPath path);
std::optional<DisplayPath> parseDisplayPath(std::string_view key);

}  // namespace lamina::ui
