#pragma once

#include <optional>
#include <string_view>

#include "core/calibration.h"
#include "io/tiff/directory.h"

// The ways in which TIFF files give their scale.
namespace lamina::io::tiff {

struct Length {
  std::optional<double> value{};
  std::string_view unit{};
};

/// All three in the unit of x, or of the first axis before it that has a length. If that unit is not known,
/// the lengths have none.
Calibration calibrationOf(const Zyx<Length>& lengths);

/// Nothing if the unit is not known.
std::optional<double> inSeconds(std::optional<double> time, std::string_view unit);

/// What the resolution tags say, unless that is only the default of a screen or a printer.
Calibration readResolution(const Directory& directory);

}  // namespace lamina::io::tiff
