#include "core/stack_info.h"

#include "core/text.h"

namespace lamina {

std::string_view nameOf(StackKind kind) {
  constexpr std::array kNames = {"intensity", "mask", "labels"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::optional<StackKind> parseStackKind(std::string_view name) {
  for (const StackKind kind : {StackKind::Intensity, StackKind::Mask, StackKind::Labels}) {
    if (nameOf(kind) == name) return kind;
  }
  return std::nullopt;
}

ColourMap colourRamp(Rgb high, Rgb low) {
  ColourMap colours;
  for (int i = 0; i < 256; ++i) {
    const auto mix = [i](int from, int to) {
      return static_cast<std::uint8_t>((from * (255 - i) + to * i + 127) / 255);
    };
    colours[i] = {mix(low.red, high.red), mix(low.green, high.green), mix(low.blue, high.blue)};
  }
  return colours;
}

Channel StackInfo::channel(Index c) const {
  return c < std::ssize(channels) ? channels[c] : Channel{};
}

std::string describe(const StackInfo& info) {
  const std::string voxel = describeVoxel(info.calibration);
  return concat(describe(info.shape), ", ", nameOf(info.type), voxel.empty() ? "" : ", ", voxel);
}

}  // namespace lamina
