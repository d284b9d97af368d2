#include "ops/steps/convert.h"

#include <cmath>

#include "core/text.h"
#include "ops/kernels/intensity.h"
#include "ops/kernels/objects.h"
#include "ops/kernels/pointwise.h"
#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"

namespace lamina::steps {
namespace {

class ConvertPlan : public Plan {
 public:
  ConvertPlan(StackInfo output, Rescale rescale) : Plan(std::move(output)), rescale_(rescale) {}

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(conversionTo(output.type, rescale_), inputs, {output});
  }

 private:
  Rescale rescale_;
};

class NonZeroPlan : public Plan {
 public:
  using Plan::Plan;

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(NonZero{}, inputs, {output});
  }
};

class ChannelPlan : public BorrowingPlan {
 public:
  ChannelPlan(StackInfo output, Index channel) : BorrowingPlan(std::move(output)), channel_(channel) {}

  std::optional<InputBox> borrow(const Box& slice) const override {
    return InputBox{0, {slice.t, channel_, slice.z, slice.y, slice.x}};
  }

 private:
  Index channel_;
};

bool fitsInt16(SampleType stored, const Rescale& rescale) {
  const auto& [slope, intercept] = rescale;
  if (isFloat(stored) || slope != std::floor(slope) || intercept != std::floor(intercept)) return false;
  const Interval limits = limitsOf(stored);
  const auto [low, high] = std::minmax({limits.low * slope + intercept, limits.high * slope + intercept});
  return low >= limitsOf(SampleType::Int16).low && high <= limitsOf(SampleType::Int16).high;
}

std::vector<std::string> sampleTypeNames() {
  std::vector<std::string> names(kSampleTypes.size());
  std::ranges::transform(kSampleTypes, names.begin(), [](SampleType type) { return nameOf(type); });
  return names;
}

std::unique_ptr<Plan> planConvert(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const auto type = arguments.choice<SampleType>("dtype", sampleTypeNames());
  if (arguments.has("range")) {
    const Interval from = arguments.get<Interval>("range");
    const Interval to = isFloat(type) ? Interval{0, 1} : limitsOf(type);
    const double slope = (to.high - to.low) / (from.high - from.low);
    return std::make_unique<ConvertPlan>(withNewValues(inputs[0], type),
                                         Rescale{slope, to.low - from.low * slope});
  }
  if (type == inputs[0].type) return planRearrangement(inputs[0], Picks(inputs[0].shape));
  StackInfo output = asIntensity(inputs[0]);
  output.type = type;
  return std::make_unique<ConvertPlan>(std::move(output), Rescale{});
}

/// Floats seldom fit an integer as they are, so they start with the range that the file shows.
ArgumentTexts suggestConvert(const StackInfo& input) {
  if (input.type != SampleType::Float32) return {};
  ArgumentTexts texts{{"dtype", "uint16"}};
  if (const std::optional<Interval> shown = input.channel(0).display_range;
      shown && shown->low < shown->high && input.shape.c == 1) {
    texts["range"] = concat(shown->low, ",", shown->high);
  }
  return texts;
}

}  // namespace

Operation convert() {
  return {
      .name = "convert",
      .title = "Convert type",
      .group = "Intensity",
      .help =
          "Changes the sample type. Values are kept, as far as the new type holds them, unless a range is "
          "given.",
      .other_names = {"Type", "8-bit", "16-bit", "32-bit", "bit depth", "normalise", "rescale intensity",
                      "cast"},
      .presets = {{"8-bit", {{"dtype", "uint8"}, {"range", kStartingValue}}},
                  {"16-bit", {{"dtype", "uint16"}}},
                  {"32-bit", {{"dtype", "float32"}, {"range", ""}}}},
      .parameters =
          {{.name = "dtype",
            .label = "Type",
            .help = "The new type.",
            .type = ParameterType::Choice,
            .default_text = "float32",
            .choices = sampleTypeNames()},
           {.name = "range",
            .label = "Range",
            .help = "LOW,HIGH is stretched over the whole of an integer type, or over 0 to 1 for a float. "
                    "Integers saturate beyond it, and floats go on.",
            .type = ParameterType::Interval,
            .grey_level = true}},
      .any_type = true,
      .suggest = suggestConvert,
      .plan = planConvert,
  };
}

Kernel conversionTo(SampleType type, const Rescale& rescale) {
  return isKernelType(type) ? Kernel(Convert{rescale}) : Kernel(Cast{rescale});
}

std::unique_ptr<Plan> planToKernelType(const StackInfo& input) {
  StackInfo output = input;
  output.type = input.type == SampleType::Int8 ? SampleType::Int16 : SampleType::Float32;
  if (output.kind == StackKind::Labels) output.kind = StackKind::Intensity;
  return std::make_unique<ConvertPlan>(std::move(output), Rescale{});
}

std::unique_ptr<Plan> planToMask(const StackInfo& input) {
  return std::make_unique<NonZeroPlan>(withNewValues(input, SampleType::UInt8, StackKind::Mask));
}

std::unique_ptr<Plan> planToLabels(const StackInfo& input) {
  return std::make_unique<ConvertPlan>(withNewValues(input, SampleType::UInt32, StackKind::Labels),
                                       Rescale{});
}

std::unique_ptr<Plan> planRescale(const StackInfo& input) {
  StackInfo output = input;
  output.type = fitsInt16(input.type, input.rescale.value()) ? SampleType::Int16 : SampleType::Float32;
  output.rescale.reset();
  return std::make_unique<ConvertPlan>(std::move(output), *input.rescale);
}

std::unique_ptr<Plan> planChannel(const StackInfo& input, Index channel) {
  if (channel >= input.shape.c) {
    throw UsageError(
        concat("There is no channel ", channel, ": the image has channels 0 to ", input.shape.c - 1, "."));
  }
  StackInfo output = input;
  output.shape.c = 1;
  output.channels = {input.channel(channel)};
  return std::make_unique<ChannelPlan>(std::move(output), channel);
}

}  // namespace lamina::steps
