#include <cmath>

#include "ops/kernels/combine.h"
#include "ops/kernels/median.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/neighbourhood.h"

namespace lamina::steps {
namespace {

class OutliersPlan : public Plan {
 public:
  OutliersPlan(StackInfo input, Footprint footprint, ReplaceOutliers replace)
      : Plan(std::move(input)), median_{std::move(footprint)}, replace_(replace) {}

  Needs needs(const Box& box) const override {
    return {.inputs = {{0, output().shape.grow(box, median_.footprint.radius)}},
            .scratch = {{box, output().type}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Block medians = work.scratch({output.box, output.type});
    work.run(median_, inputs, {medians});
    work.run(replace_, {inputs[0], medians}, {output});
  }

 private:
  Median median_;
  ReplaceOutliers replace_;
};

constexpr Neighbourhood kOutlierDisk{.usual_radius = 2};

Parameter outlierRadius() {
  Parameter radius = kOutlierDisk.parameters().front();
  radius.help = "Of ImageJ's disk, within the slice. Make it larger than the specks.";
  radius.size_meaning = SizeMeaning::WithinSlice;
  return radius;
}

Footprint outlierFootprint(Arguments arguments, StackInfo input) {
  arguments.values["shape"] = std::string("ball");
  input.shape.z = 1;
  return kOutlierDisk.footprint(arguments, input);
}

/// ImageJ's 50 suits 8 bits. With 16, it would make this a plain median.
ArgumentTexts suggestOutliers(const StackInfo& input) {
  return {{"radius", "0,2,2"}, {"threshold", sampleBytes(input.type) == 2 ? "1000" : "50"}};
}

std::unique_ptr<Plan> planOutliers(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const auto threshold = static_cast<float>(arguments.get<double>("threshold"));
  const auto& which = arguments.get<std::string>("which");
  return std::make_unique<OutliersPlan>(inputs[0], outlierFootprint(arguments, inputs[0]),
                                        ReplaceOutliers{.above = which == "dark" ? HUGE_VALF : threshold,
                                                        .below = which == "bright" ? HUGE_VALF : threshold});
}

}  // namespace

Operation removeOutliers() {
  return {
      .name = "remove-outliers",
      .title = "Remove outliers",
      .group = "Filters",
      .help =
          "Replaces a pixel by the median around it if the two are far apart, and leaves all others as they "
          "are. It works slice by slice, as in ImageJ.",
      .other_names = {"hot pixels", "dead pixels", "zingers", "cosmic rays", "Despeckle"},
      .parameters = {outlierRadius(),
                     {.name = "threshold",
                      .label = "Threshold",
                      .help = "A pixel is replaced if it is more than this many grey levels from the median.",
                      .default_text = "50",
                      .limits = {0, std::numeric_limits<double>::max()},
                      .grey_level = true},
                     {.name = "which",
                      .label = "Outliers",
                      .help = "Hot pixels are bright, and dead ones dark. ImageJ takes one kind at a time.",
                      .type = ParameterType::Choice,
                      .default_text = "both",
                      .choices = {"both", "bright", "dark"}}},
      .suggest = suggestOutliers,
      .plan = planOutliers,
  };
}

}  // namespace lamina::steps
