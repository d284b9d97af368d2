#include <cmath>

#include "ops/kernels/pointwise.h"
#include "ops/plan.h"
#include "ops/segmentation/threshold_methods.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

const std::vector<std::string>& thresholdMethodNames() {
  static const std::vector<std::string> names = {"otsu", "li", "triangle", "yen", "mean", "default"};
  return names;
}

/// Of a histogram with one bin per value.
double foregroundFraction(const Histogram& histogram, double threshold, bool below) {
  std::uint64_t all = 0;
  std::uint64_t taken = 0;
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    all += histogram.counts[bin];
    if ((histogram.valueOf(bin) <= threshold) == below) taken += histogram.counts[bin];
  }
  return static_cast<double>(taken) / static_cast<double>(all);
}

float floatAtOrBelow(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? std::nextafter(nearest, -HUGE_VALF) : nearest;
}

class ThresholdPlan : public Plan {
 public:
  ThresholdPlan(const StackInfo& input, ThresholdMethod method, std::optional<double> value, bool below)
      : Plan(withNewValues(input, SampleType::UInt8, StackKind::Mask)),
        input_type_(input.type),
        method_(method),
        value_(value),
        below_(below) {}

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }
  std::optional<std::vector<InputBox>> summarySamples() const override {
    return value_ ? std::optional(std::vector<InputBox>{}) : std::nullopt;
  }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    // A given value needs no pass over the volume, so a slice shows at once however large that is.
    if (value_) return {.values = {{"threshold", *value_}}};
    const InputBox volume{0, output().shape.volume(t, c)};
    const double threshold = chooseThreshold(method_, work, volume, input_type_);
    Summary summary{.values = {{"threshold", threshold}}};
    if (const Histogram histogram = work.histogram(volume); histogram.per_value)
      summary.values.emplace_back("foreground", foregroundFraction(histogram, threshold, below_));
    return summary;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(Threshold{floatAtOrBelow(work.summary().values.front().second), below_}, inputs, {output});
  }

 private:
  SampleType input_type_;
  ThresholdMethod method_;
  std::optional<double> value_;
  bool below_;
};

}  // namespace

Operation threshold() {
  return {
      .name = "threshold",
      .title = "Threshold",
      .group = "Segmentation",
      .help =
          "Makes a mask that is 255 where the value is above a threshold, and 0 elsewhere. NaN is never "
          "foreground.",
      .other_names = {"Auto Threshold", "Make Binary", "Convert to Mask", "Otsu", "IsoData", "porosity",
                      "binarise"},
      .presets = {{"IsoData", {{"method", "default"}}}, {"porosity", {{"below", "true"}}}},
      .parameters =
          {{.name = "method",
            .label = "Method",
            .help = "How the threshold is chosen from the whole volume: as in scikit-image, or for default "
                    "as in ImageJ. Integers have one bin per value, and floats 256 bins (4096 for li). "
                    "A constant volume has nothing above its threshold.",
            .type = ParameterType::Choice,
            .default_text = "otsu",
            .choices = thresholdMethodNames()},
           {.name = "value",
            .label = "Value",
            .help = "The threshold itself, in place of a method.",
            .grey_level = true,
            .instead_of = "method"},
           {.name = "below",
            .label = "Dark objects",
            .help = "Takes the values at or below the threshold instead.",
            .type = ParameterType::Flag,
            .default_text = "false"}},
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        const auto value =
            arguments.has("value") ? std::optional(arguments.get<double>("value")) : std::nullopt;
        const auto method = value ? ThresholdMethod::Otsu
                                  : arguments.choice<ThresholdMethod>("method", thresholdMethodNames());
        return std::make_unique<ThresholdPlan>(inputs[0], method, value, arguments.get<bool>("below"));
      },
  };
}

}  // namespace lamina::steps
