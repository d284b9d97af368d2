#pragma once

#include <optional>
#include <string_view>
#include "core/calibration.h"

// Lengths and times in the units that files name.
namespace lamina::io {

struct Length {
  std::optional<double> value{};
  std::string_view unit{};
};

/// All three in the unit of x, or of the first axis before it that has a length. If that unit is not known,
/// the lengths have none.
Calibration calibrationOf(const Zyx<Length>& lengths);

/// Whether two pictures or stacks can be parts of one: their sizes are within 1%, or both unknown.
bool sameVoxelSize(const Calibration& one, const Calibration& other, bool with_depth);

/// Nothing if the unit is not known.
std::optional<double> inSeconds(std::optional<double> time, std::string_view unit);

/// Sets the spacing of axis 'Z', 'Y' or 'X', in the unit of the first to have one, or the frame interval for
/// 'T'. `unit` is a name such as "micrometer" or "ms". An interval needs a unit; a length may lack one.
void calibrateAxis(Calibration& calibration, char axis, double step, std::string_view unit);

}  // namespace lamina::io
