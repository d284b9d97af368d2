#include <cmath>

#include "ops/kernels/pointwise.h"
#include "ops/plan.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

/// The last bin of the lower class, where the variance between the two classes is first at its greatest.
double otsuThreshold(const Histogram& histogram) {
  const std::vector<std::uint64_t>& counts = histogram.counts;
  // Bins are evenly spaced, so their numbers serve as well as their values, and the sums stay whole.
  long double total = 0;
  long double moment = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    total += counts[bin];
    moment += static_cast<long double>(counts[bin]) * bin;
  }
  long double lower_total = 0;
  long double lower_moment = 0;
  long double greatest = 0;
  std::size_t best = 0;
  for (std::size_t bin = 0; bin + 1 < counts.size(); ++bin) {
    lower_total += counts[bin];
    lower_moment += static_cast<long double>(counts[bin]) * bin;
    const long double separation = moment * lower_total - total * lower_moment;
    const long double variance = separation * separation / (lower_total * (total - lower_total));
    if (variance > greatest) {
      greatest = variance;
      best = bin;
    }
  }
  return histogram.valueOf(best);
}

float floatAtOrBelow(double value) {
  const auto nearest = static_cast<float>(value);
  return nearest > value ? std::nextafter(nearest, -HUGE_VALF) : nearest;
}

class ThresholdPlan : public Plan {
 public:
  ThresholdPlan(const StackInfo& input, std::optional<double> value, bool below)
      : Plan(withNewValues(input, SampleType::UInt8, StackKind::Mask)), value_(value), below_(below) {}

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    if (value_) return {.values = {{"threshold", *value_}}};
    const Histogram histogram = work.histogram({0, output().shape.volume(t, c)});
    return {.values = {{"threshold", histogram.counts.empty() ? 0 : otsuThreshold(histogram)}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(Threshold{floatAtOrBelow(work.summary().values.front().second), below_}, inputs, {output});
  }

 private:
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
      .other_names = {"Auto Threshold", "Make Binary", "Convert to Mask", "Otsu", "binarise"},
      .parameters = {{.name = "method",
                      .label = "Method",
                      .help =
                          "How the threshold is chosen from the histogram of the whole volume, which has one "
                          "bin per value for integers and 256 bins for floats.",
                      .type = ParameterType::Choice,
                      .default_text = "otsu",
                      .choices = {"otsu"}},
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
        return std::make_unique<ThresholdPlan>(inputs[0], value, arguments.get<bool>("below"));
      },
  };
}

}  // namespace lamina::steps
