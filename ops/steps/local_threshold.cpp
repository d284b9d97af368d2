#include "ops/kernels/local_threshold.h"

#include <cmath>

#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

constexpr double kUsualLocalRadius = 15;

Parameter localRadiusParameter() {
  return {.name = "radius",
          .label = "Radius",
          .help = "The box is 2r + 1 wide, and should be wider than an object. 0,15,15 works slice by slice.",
          .type = ParameterType::Size,
          .default_text = "15",
          .limits = {0, 1000},
          .slider = Interval{0, 100}};
}

class LocalThresholdPlan : public Plan {
 public:
  LocalThresholdPlan(const StackInfo& input, const Zyx<Index>& radius, double offset, bool below)
      : Plan(withNewValues(input, SampleType::UInt8, StackKind::Mask)),
        radius_(radius),
        floats_(isFloat(input.type)),
        compare_{static_cast<double>((2 * radius.z + 1) * (2 * radius.y + 1) * (2 * radius.x + 1)), offset,
                 below} {}

  Needs needs(const Box& box) const override {
    // A pass holds its input and its output, and the sums of floats wait for their counts.
    return {.inputs = {{0, output().shape.grow(box, radius_)}},
            .scratch = std::vector(floats_ ? 3 : 2, afterPass(0, box))};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    using enum SumAlong::Term;
    std::vector<Block> terms = {inputs[0], sumBoxes(work, inputs[0], output.box, floats_ ? Known : Plain)};
    if (floats_) terms.push_back(sumBoxes(work, inputs[0], output.box, Count));
    work.run(compare_, terms, {output});
  }

 private:
  /// `box`, with a margin on the axes that are yet to be summed.
  BlockShape afterPass(int axis, const Box& box) const {
    Box reach = output().shape.grow(box, {0, axis < 1 ? radius_.y : 0, axis < 2 ? radius_.x : 0});
    reach.x.begin -= reach.x.begin % kColumnAlignment;
    return {reach, SampleType::Float64};
  }

  Block sumBoxes(Workspace& work, Block terms, const Box& box, SumAlong::Term term) const {
    const bool whole = term != SumAlong::Term::Known;
    for (int axis = 0; axis < 3; ++axis) {
      // The last pass also makes doubles, if no other has.
      if (radius_[axis] == 0 && (axis < 2 || terms.type == SampleType::Float64)) continue;
      Block sums = work.scratch(afterPass(axis, box));
      work.run(SumAlong{axis, static_cast<int>(radius_[axis]), term, whole}, {terms}, {sums});
      terms = std::move(sums);
      term = SumAlong::Term::Plain;
    }
    return terms;
  }

  Zyx<Index> radius_;
  bool floats_;
  CompareWithMean compare_;
};

}  // namespace

Operation localThreshold() {
  return {
      .name = "local-threshold",
      .title = "Local threshold",
      .group = "Segmentation",
      .help =
          "Makes a mask that is 255 where the value is above the mean of the box around it plus an offset. "
          "The mean skips NaN, which is never foreground.",
      .other_names = {"Auto Local Threshold", "adaptive threshold", "threshold_local"},
      .parameters = {localRadiusParameter(),
                     {.name = "offset",
                      .label = "Offset",
                      .help = "The grey levels that are added to the mean. More than the noise keeps flat "
                              "parts out of the mask.",
                      .default_text = "0",
                      .slider = Interval{-100, 100}},
                     {.name = "below",
                      .label = "Dark objects",
                      .help = "Takes the values at or below the mean plus the offset instead.",
                      .type = ParameterType::Flag,
                      .default_text = "false"}},
      .suggest = [](const StackInfo& input) -> ArgumentTexts {
        return {{"radius", isotropicSize(kUsualLocalRadius, input, true)}};
      },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        const auto [z, y, x] = inPixels(localRadiusParameter(), arguments, inputs[0]);
        return std::make_unique<LocalThresholdPlan>(
            inputs[0], Zyx<Index>{std::lround(z), std::lround(y), std::lround(x)},
            arguments.get<double>("offset"), arguments.get<bool>("below"));
      },
  };
}

}  // namespace lamina::steps
