#include "io/tiff/scale.h"

#include <cmath>

namespace lamina::io::tiff {
namespace {

bool isOfficeResolution(double dots_per_inch) {
  constexpr std::array kUsual = {1, 72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 400, 600};
  return std::ranges::any_of(kUsual, [&](int usual) { return std::abs(dots_per_inch / usual - 1) < 0.002; });
}

/// Picometres are not among Lamina's units.
Length inKnownUnit(const Length& length) {
  return length.value && length.unit == "pm" ? Length{*length.value / 100, "angstrom"} : length;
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

std::optional<double> inSeconds(std::optional<double> time, std::string_view unit) {
  struct TimeUnit {
    std::string_view spellings;
    double nanoseconds;
  };
  constexpr std::array<TimeUnit, 7> kTimeUnits = {{{"ns nsec", 1},
                                                   {"us usec µs \u03BCs µsec", 1e3},
                                                   {"ms msec millisecond milliseconds", 1e6},
                                                   {"s sec second seconds", 1e9},
                                                   {"min minute minutes", 6e10},
                                                   {"h hr hour hours", 3.6e12},
                                                   {"d day days", 8.64e13}}};
  for (const auto& [spellings, nanoseconds] : kTimeUnits) {
    if (!time || std::ranges::count(split(spellings, ' '), lowerCase(unit)) == 0) continue;
    return nanoseconds >= 1e9 ? *time * (nanoseconds / 1e9) : *time / (1e9 / nanoseconds);
  }
  return std::nullopt;
}

Calibration readResolution(const Directory& directory) {
  const std::optional<double> x = directory.reciprocal(Tag::XResolution);
  const std::optional<double> y =
      directory.has(Tag::YResolution) ? directory.reciprocal(Tag::YResolution) : x;
  if (!x || !y || (x == 1.0 && y == 1.0)) return {};
  const ResolutionUnit unit = directory.choice(Tag::ResolutionUnit, ResolutionUnit::Inch);
  const bool metric = unit == ResolutionUnit::Centimetre;
  if (unit == ResolutionUnit::Inch || metric) {
    const double inches = metric ? *x / 2.54 : *x;
    if (isOfficeResolution(1 / inches)) return {};
  }
  // Units 4 and 5 are from DNG, and tifffile writes them.
  constexpr std::array<std::string_view, 6> kNames = {"", "", "inch", "cm", "mm", "um"};
  const auto code = static_cast<std::size_t>(unit);
  const std::string_view name = code < kNames.size() ? kNames[code] : "";
  return calibrationOf({{}, {y, name}, {x, name}});
}

}  // namespace lamina::io::tiff
