#include "io/tiff/scale.h"

#include <cmath>
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

bool isOfficeResolution(double dots_per_inch) {
  constexpr std::array kUsual = {1, 72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 400, 600};
  return std::ranges::any_of(kUsual, [&](int usual) { return std::abs(dots_per_inch / usual - 1) < 0.002; });
}

}  // namespace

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
