#include "io/units.h"

#include <array>
#include <cmath>

#include "core/text.h"
#include "io/words.h"

namespace lamina::io {
namespace {

/// Picometres are not among Lamina's units.
Length inKnownUnit(const Length& length) {
  const bool picometres = length.value && isAmong(length.unit, "pm picometer");
  return picometres ? Length{*length.value / 100, "angstrom"} : length;
}

}  // namespace

Calibration calibrationOf(const Zyx<Length>& lengths) {
  Calibration calibration;
  bool first = true;
  for (const int axis : {2, 1, 0}) {
    const Length length = inKnownUnit(lengths[axis]);
    if (!length.value || !(*length.value > 0)) continue;
    const std::optional<Unit> unit = parseUnit(length.unit);
    if (first) calibration.unit = unit;
    first = false;
    if (unit && calibration.unit) {
      calibration.spacing[axis] = convertLength(*length.value, *unit, *calibration.unit);
    } else if (!unit && !calibration.unit) {
      calibration.spacing[axis] = length.value;
    }
  }
  return calibration;
}

bool sameVoxelSize(const Calibration& one, const Calibration& other, bool with_depth) {
  for (int axis = with_depth ? 0 : 1; axis < 3; ++axis) {
    const std::optional<double> own = one.spacing[axis];
    const std::optional<double> others = other.spacing[axis];
    if (!own && !others) continue;
    if (!own || !others || one.unit.has_value() != other.unit.has_value()) return false;
    const double length = one.unit && other.unit ? convertLength(*others, *other.unit, *one.unit) : *others;
    if (std::abs(length - *own) > *own / 100) return false;
  }
  return true;
}

std::optional<double> inSeconds(std::optional<double> time, std::string_view unit) {
  struct TimeUnit {
    std::string_view spellings;
    double nanoseconds;
  };
  constexpr std::array<TimeUnit, 7> kTimeUnits = {{{"ns nsec nanosecond", 1},
                                                   {"us usec µs \u03BCs µsec microsecond", 1e3},
                                                   {"ms msec millisecond", 1e6},
                                                   {"s sec second", 1e9},
                                                   {"min minute", 6e10},
                                                   {"h hr hour", 3.6e12},
                                                   {"d day", 8.64e13}}};
  std::string word = lowerCase(trim(unit));
  if (word.size() > 3 && word.ends_with('s')) word.pop_back();
  for (const auto& [spellings, nanoseconds] : kTimeUnits) {
    if (!time || !isAmong(word, spellings)) continue;
    return nanoseconds >= 1e9 ? *time * (nanoseconds / 1e9) : *time / (1e9 / nanoseconds);
  }
  return std::nullopt;
}

void calibrateAxis(Calibration& calibration, char axis, double step, std::string_view unit) {
  if (axis == 'T') calibration.frame_interval_s = inSeconds(step, unit);
  const std::size_t which = std::string_view("ZYX").find(axis);
  if (which == std::string_view::npos) return;
  const Length length = inKnownUnit({step, unit});
  const std::optional<Unit> own = parseUnit(length.unit);
  if (!calibration.unit) calibration.unit = own;
  calibration.spacing[static_cast<int>(which)] =
      own && calibration.unit && length.value ? convertLength(*length.value, *own, *calibration.unit) : step;
}

}  // namespace lamina::io
