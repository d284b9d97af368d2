#include "ops/steps/neighbourhood.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {

std::vector<Parameter> Neighbourhood::parameters() const {
  return {{.name = "radius",
           .label = "Radius",
           .help = "How far the neighbourhood reaches. 0,1,1 is 3 x 3, slice by slice.",
           .type = ParameterType::Size,
           .default_text = formatNumber(usual_radius),
           .limits = {0, largest_radius},
           .slider = Interval{0, slider_end}},
          {.name = "shape",
           .label = "Shape",
           .help = "A box is 2r + 1 wide, with r rounded to whole pixels. A ball is ImageJ's: its disk when "
                   "the z radius is 0, and its ellipsoid otherwise.",
           .type = ParameterType::Choice,
           .default_text = "box",
           .choices = {"box", "ball"}}};
}

ArgumentTexts Neighbourhood::suggest(const StackInfo& input) const {
  return {{"radius", isotropicSize(usual_radius, input, true)}};
}

std::optional<Zyx<Index>> Neighbourhood::boxRadius(const Arguments& arguments, const StackInfo& input) const {
  if (arguments.get<std::string>("shape") != "box") return std::nullopt;
  const auto [z, y, x] = inPixels(parameters().front(), arguments, input);
  return Zyx<Index>{std::lround(z), std::lround(y), std::lround(x)};
}

Footprint Neighbourhood::footprint(const Arguments& arguments, const StackInfo& input) const {
  if (const auto radius = boxRadius(arguments, input)) return Footprint::box(*radius);
  Zyx<double> radius = inPixels(parameters().front(), arguments, input);
  if (const double longest = std::max({radius.z, radius.y, radius.x}); longest > kLargestBallRadius) {
    throw UsageError(concat("The radius is ", formatNumber(longest, 4), " pixels. Allowed for a ball: 0 to ",
                            kLargestBallRadius, ". With shape=box it can be up to ", largest_radius, "."));
  }
  // A single row or column takes its line through the disk.
  if (input.shape.y == 1) radius.y = radius.x;
  if (input.shape.x == 1) radius.x = radius.y;
  return Footprint::ball(radius).flattenedFor(input.shape.size());
}

}  // namespace lamina::steps
