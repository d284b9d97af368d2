#include "ops/steps/convert.h"

#include <cmath>

#include "core/text.h"
#include "ops/kernels/pointwise.h"

namespace lamina::steps {
namespace {

class ConvertPlan : public Plan {
 public:
  ConvertPlan(StackInfo output, Rescale rescale) : Plan(std::move(output)), convert_{rescale} {}

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(convert_, inputs, {output});
  }

 private:
  Convert convert_;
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

}  // namespace

std::unique_ptr<Plan> planToKernelType(const StackInfo& input) {
  StackInfo output = input;
  output.type = input.type == SampleType::Int8 ? SampleType::Int16 : SampleType::Float32;
  if (output.kind == StackKind::Labels) output.kind = StackKind::Intensity;
  return std::make_unique<ConvertPlan>(std::move(output), Rescale{});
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
