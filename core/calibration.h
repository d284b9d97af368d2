#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/box.h"

namespace lamina {

enum class Unit : std::uint8_t { Angstrom, Nanometre, Micrometre, Millimetre, Centimetre, Metre, Inch };

/// The name in JSON and on the command line, such as "um".
std::string_view nameOf(Unit unit);
/// The symbol for people, in UTF-8, such as "µm".
std::string_view symbolOf(Unit unit);
/// Knows the usual spellings, in any letter case: "um", "µm", "micron", "micrometers".
std::optional<Unit> parseUnit(std::string_view text);
double convertLength(double length, Unit from, Unit to);

struct Calibration {
  /// The distance between voxel centres, in `unit`.
  Zyx<std::optional<double>> spacing{};
  std::optional<Unit> unit{};
  std::optional<double> frame_interval_s{};

  bool operator==(const Calibration&) const = default;
};

/// "0.25 x 0.25 x 1 µm", width first. Empty if the size of a pixel is not known.
std::string describeVoxel(const Calibration& calibration);

/// A length along each axis, in pixels or in a unit.
struct Size {
  Zyx<double> lengths{};
  std::optional<Unit> unit{};

  bool operator==(const Size&) const = default;
};

/// "2", "0,2,2", "0.5um" or "2,0.5,0.5um". Throws UsageError, which shows these forms.
Size parseSize(std::string_view text);
/// The text that parseSize reads back.
std::string formatSize(const Size& size);

}  // namespace lamina
