#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/box.h"
#include "core/calibration.h"
#include "core/sample_type.h"

namespace lamina {

/// What the values mean. It decides colours and interpolation.
enum class StackKind : std::uint8_t { Intensity, Mask, Labels };

std::string_view nameOf(StackKind kind);
std::optional<StackKind> parseStackKind(std::string_view name);

struct Rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;

  bool operator==(const Rgb&) const = default;
};

/// The colours from the low end of the display range to the high end.
using ColourMap = std::array<Rgb, 256>;

/// An even ramp from `low` to `high`.
ColourMap colourRamp(Rgb high, Rgb low = {});

/// What the file says about a channel.
struct Channel {
  std::string name{};
  std::optional<ColourMap> colours{};
  /// In real values, that is, after any rescale.
  std::optional<Interval> display_range{};

  bool operator==(const Channel&) const = default;
};

/// real value = stored value x slope + intercept
struct Rescale {
  double slope = 1;
  double intercept = 0;

  bool operator==(const Rescale&) const = default;
};

/// Everything about a stack but its voxels.
struct StackInfo {
  Shape shape{};
  SampleType type = SampleType::UInt8;
  StackKind kind = StackKind::Intensity;
  Calibration calibration{};
  /// May be shorter than shape.c: read it through channel().
  std::vector<Channel> channels{};
  /// Only a source has one. The pipeline applies it before the first step.
  std::optional<Rescale> rescale{};
  /// Set once a step has dropped or added channels: the origin of each, and then those of the dropped ones.
  std::vector<Index> channel_origins{};

  Channel channel(Index c) const;
  /// A channel's number in the source. Those that steps add count on from there.
  Index originOf(Index c) const { return c < std::ssize(channel_origins) ? channel_origins[c] : c; }
  Index planeBytes() const { return shape.y * shape.x * sampleBytes(type); }
  Index bytes() const { return shape.planes() * planeBytes(); }
  bool operator==(const StackInfo&) const = default;
};

/// "512 x 256 x 60, 2 channels, uint16, 0.25 x 0.25 x 1 µm".
std::string describe(const StackInfo& info);

}  // namespace lamina
