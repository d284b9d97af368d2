#include "core/calibration.h"

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

struct UnitFacts {
  std::string_view name;
  std::string_view symbol;
  double angstroms;  // Whole numbers, so that a conversion rounds once.
  std::string_view other_spellings;
};

constexpr std::array<UnitFacts, 7> kUnits = {{
    {"angstrom", "Å", 1, "a ang angstroms å \u212B ångström"},
    {"nm", "nm", 10, "nanometer nanometers nanometre nanometres"},
    {"um", "µm", 1e4, "\u03BCm \\u00b5m micron microns micrometer micrometers micrometre micrometres"},
    {"mm", "mm", 1e7, "millimeter millimeters millimetre millimetres"},
    {"cm", "cm", 1e8, "centimeter centimeters centimetre centimetres"},
    {"m", "m", 1e10, "meter meters metre metres"},
    {"inch", "inch", 2.54e8, "in inches"},
}};

const UnitFacts& factsOf(Unit unit) {
  return kUnits.at(static_cast<std::size_t>(unit));
}

}  // namespace

std::string_view nameOf(Unit unit) {
  return factsOf(unit).name;
}

std::string_view symbolOf(Unit unit) {
  return factsOf(unit).symbol;
}

std::optional<Unit> parseUnit(std::string_view text) {
  const std::string word = lowerCase(trim(text));
  for (std::size_t i = 0; i < kUnits.size(); ++i) {
    const std::vector<std::string_view> others = split(kUnits[i].other_spellings, ' ');
    if (word == kUnits[i].name || word == kUnits[i].symbol || std::ranges::count(others, word) > 0) {
      return static_cast<Unit>(i);
    }
  }
  return std::nullopt;
}

double convertLength(double length, Unit from, Unit to) {
  const double source = factsOf(from).angstroms;
  const double target = factsOf(to).angstroms;
  return source >= target ? length * (source / target) : length / (target / source);
}

std::string describeVoxel(const Calibration& calibration) {
  const auto& [z, y, x] = calibration.spacing;
  if (!x || !y) return {};
  std::string text = concat(formatNumber(*x, 4), " x ", formatNumber(*y, 4));
  if (z) text += concat(" x ", formatNumber(*z, 4));
  if (calibration.unit) text += concat(" ", symbolOf(*calibration.unit));
  return text;
}

Size parseSize(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    return UsageError(
        concat("'", text, "' is not a size: ", why,
               ". Give one value or z,y,x, in pixels or with a unit, as in 2, 0,2,2 or 0.5um."));
  };
  const std::vector<std::string_view> parts = split(text, ',');
  if (parts.size() != 1 && parts.size() != 3) throw refuse(concat("it has ", parts.size(), " values"));

  Size size;
  for (int axis = 2; axis >= 0; --axis) {
    const std::string_view part = parts[parts.size() == 1 ? 0 : axis];
    const std::size_t digits = part.find_last_of("0123456789.") + 1;
    const std::optional<double> length = parseNumber(part.substr(0, digits));
    if (!length) throw refuse(concat("'", trim(part), "' is not a number"));

    const std::string suffix = lowerCase(trim(part.substr(digits)));
    const std::optional<Unit> unit = parseUnit(suffix);
    if (!unit && !suffix.empty() && suffix != "px") throw refuse(concat("'", suffix, "' is not a unit"));
    if (axis == 2) size.unit = unit;
    if (!suffix.empty() && unit.has_value() != size.unit.has_value())
      throw refuse("it mixes pixels and units");
    size.lengths[axis] = unit ? convertLength(*length, *unit, *size.unit) : *length;
  }
  return size;
}

std::string formatSize(const Size& size) {
  const auto& [z, y, x] = size.lengths;
  return concat(z == y && y == x ? concat(x) : concat(z, ",", y, ",", x),
                size.unit ? nameOf(*size.unit) : "");
}

}  // namespace lamina
