#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"

namespace lamina::steps {

Operation flip() {
  return {
      .name = "flip",
      .title = "Flip",
      .group = "Geometry",
      .help = "Reverses the order along one axis.",
      .other_names = {"Flip Horizontally", "Flip Vertically", "Flip Z", "Reverse", "mirror"},
      .presets = {{"Flip Vertically", {{"axis", "y"}}},
                  {"Flip Z", {{"axis", "z"}}},
                  {"Reverse", {{"axis", "z"}}}},
      .parameters = {{.name = "axis",
                      .label = "Axis",
                      .help = "x swaps left and right, y top and bottom, and z the first slice and the last.",
                      .type = ParameterType::Choice,
                      .default_text = "x",
                      .choices = {"x", "y", "z", "c", "t"}}},
      .any_type = true,
      .plan =
          [](const Arguments& arguments, std::span<const StackInfo> inputs) {
            Picks picks(inputs[0].shape);
            Pick& pick = picks.named(arguments.get<std::string>("axis"));
            pick = pick.reversed();
            return planRearrangement(inputs[0], picks);
          },
  };
}

}  // namespace lamina::steps
