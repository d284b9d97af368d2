#include "ui/canvas/display_path.h"

#include <algorithm>
#include <array>

namespace lamina::ui {
namespace {

constexpr std::array<std::string_view, 3> kPathKeys = {"interop", "copy", "cpu"};
constexpr std::array<std::string_view, 3> kPathNames = {"CUDA-OpenGL interop", "CUDA through the host",
                                                        "CPU"};

}  // namespace

std::string_view nameOf(DisplayPath path) {
  return kPathNames.at(static_cast<std::size_t>(path));
}

std::string_view keyOf(DisplayPath path) {
  return kPathKeys.at(static_cast<std::size_t>(path));
}

std::optional<DisplayPath> parseDisplayPath(std::string_view key) {
  const auto* found = std::ranges::find(kPathKeys, key);
  if (found == kPathKeys.end()) return std::nullopt;
  return static_cast<DisplayPath>(found - kPathKeys.begin());
}

}  // namespace lamina::ui
