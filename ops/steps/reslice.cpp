#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"

namespace lamina::steps {

Operation reslice() {
  return {
      .name = "reslice",
      .title = "Reslice",
      .group = "Geometry",
      .help =
          "Cuts the stack into slices that show it from the side, with z running downward. No value changes, "
          "and the voxel size follows the axes. For square pixels, add resample spacing=isotropic.",
      .other_names = {"orthogonal", "side view", "transpose", "swap axes"},
      .parameters =
          {{.name = "plane",
            .label = "Plane",
            .help = "xz gives a slice for each row, with x across, as ImageJ does from the top. yz gives "
                    "one for each column, with y across, as it does from the left.",
            .type = ParameterType::Choice,
            .default_text = "xz",
            .choices = {"xz", "yz"}}},
      .any_type = true,
      .plan =
          [](const Arguments& arguments, std::span<const StackInfo> inputs) {
            Picks picks(inputs[0].shape);
            if (arguments.get<std::string>("plane") == "yz") std::swap(picks.named("y"), picks.named("x"));
            std::swap(picks.named("z"), picks.named("y"));
            return planRearrangement(inputs[0], picks);
          },
  };
}

}  // namespace lamina::steps
