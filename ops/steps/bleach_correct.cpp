#include <numeric>

#include "ops/kernels/pointwise.h"
#include "ops/slice_sums.h"
#include "ops/steps/exponential_fit.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

/// What brings each level to the first that is not blank, and 1 where no positive factor does.
std::vector<double> factorsToFirst(const std::vector<double>& levels, double background) {
  std::vector<double> factors;
  factors.reserve(levels.size());
  double first = 0;
  for (const double level : levels) {
    if (first == 0 && std::isfinite(level)) first = level - background;
    const double factor = first / (level - background);
    factors.push_back(std::isfinite(factor) && factor > 0 ? factor : 1);
  }
  return factors;
}

bool bleachesInTime(const Shape& shape) {
  return shape.t > 1;
}

class BleachPlan : public Plan {
 public:
  BleachPlan(const StackInfo& input, const Arguments& arguments)
      : Plan(asIntensity(input)),
        along_time_(arguments.has("axis") ? arguments.get<std::string>("axis") == "t"
                                          : bleachesInTime(input.shape)),
        exponential_(arguments.get<std::string>("method") == "exponential"),
        background_(arguments.get<double>("background")) {}

  std::vector<std::string> notes() const override {
    if ((along_time_ ? output().shape.t : output().shape.z) > 1) return {};
    return {along_time_ ? "The stack has one time point, so nothing is corrected."
                        : "The stack has one slice, so nothing is corrected."};
  }

  SummaryScope summaryScope() const override {
    return along_time_ ? SummaryScope::Channel : SummaryScope::Volume;
  }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const std::vector<double> means = meansOf(work, t, c);
    std::vector<double> indices(means.size());
    std::iota(indices.begin(), indices.end(), 0.0);
    const std::vector<double> factors =
        factorsToFirst(exponential_ ? fitExponential(means) : means, background_);
    return {.table = {{{along_time_ ? "t" : "z", indices}, {"mean", means}, {"factor", factors}}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const std::vector<double>& factors = work.summary().table.columns.back().values;
    const auto scaling = [&](Index index) {
      return Convert{{factors[index], background_ * (1 - factors[index])}};
    };
    if (along_time_) return work.run(scaling(output.box.t), inputs, {output});
    for (Index z = output.box.z.begin; z < output.box.z.end; ++z) {
      work.run(scaling(z), {inputs[0].withZ({z, z + 1})}, {output.withZ({z, z + 1})});
    }
  }

 private:
  std::vector<double> meansOf(Workspace& work, Index t, Index c) const {
    const Shape& shape = output().shape;
    std::vector<double> means(along_time_ ? shape.t : shape.z);
    if (along_time_) {
      for (Index time = 0; time < shape.t; ++time) {
        work.report(static_cast<double>(time) / static_cast<double>(shape.t));
        means[time] = meanOfVolume(work, {0, shape.volume(time, c)});
      }
    } else {
      std::ranges::transform(sumSlices(work, {0, shape.volume(t, c)}), means.begin(), &FiniteSum::mean);
    }
    return means;
  }

  bool along_time_;
  bool exponential_;
  double background_;
};

}  // namespace

Operation bleachCorrect() {
  return {
      .name = "bleach-correct",
      .title = "Bleach correction",
      .group = "Intensity",
      .help =
          "Scales each time point or slice up or down to the mean intensity of the first. A blank one is "
          "left alone. The means and the factors go to the table.",
      .other_names = {"Simple Ratio", "Exponential Fit", "Attenuation Correction", "photobleaching",
                      "deflicker"},
      .presets = {{"Exponential Fit", {{"method", "exponential"}}},
                  {"Attenuation Correction", {{"axis", "z"}}}},
      .parameters =
          {{.name = "axis",
            .label = "Along",
            .help = "Without it, t if the stack has several time points, and otherwise z.",
            .type = ParameterType::Choice,
            .choices = {"t", "z"}},
           {.name = "method",
            .label = "Method",
            .help = "ratio makes all means equal. exponential fits a exp(-b i) + c to them and takes out "
                    "only that trend, so that real changes stay.",
            .type = ParameterType::Choice,
            .default_text = "ratio",
            .choices = {"ratio", "exponential"}},
           {.name = "background",
            .label = "Background",
            .help = "The level that does not bleach, such as the camera's offset. It stays as it is.",
            .default_text = "0",
            .grey_level = true}},
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<BleachPlan>(inputs[0], arguments);
      },
  };
}

}  // namespace lamina::steps
