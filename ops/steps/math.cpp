#include "ops/kernels/pointwise.h"
#include "ops/steps/list.h"
#include "ops/steps/second_image.h"

namespace lamina::steps {
namespace {

/// In the order of Operator.
std::vector<std::string> operatorNames() {
  return {"add",   "subtract",       "multiply", "divide", "min",   "max",
          "power", "abs-difference", "log",      "sqrt",   "invert"};
}

std::vector<std::string> binaryOperatorNames() {
  std::vector<std::string> names = operatorNames();
  names.resize(static_cast<std::size_t>(Operator::Log));
  return names;
}

class MathPlan : public Plan {
 public:
  MathPlan(std::span<const StackInfo> inputs, Arithmetic arithmetic)
      : Plan(withNewValues(inputs[0], inputs[0].type, kindOf(inputs, arithmetic.op))),
        arithmetic_(arithmetic) {
    if (inputs.size() == 1) return;
    second_ = inputs[1];
    checkPairs("with", second_->shape, output().shape);
  }

  Needs needs(const Box& box) const override {
    if (!second_) return Plan::needs(box);
    const Box paired = pairedBox(second_->shape, box);
    Needs needs{.inputs = {{0, box}, {1, paired}}};
    if (convertsSecond()) needs.scratch = {{paired, SampleType::Float32}};
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    std::vector<Block> operands = inputs;
    if (second_ && convertsSecond()) {
      operands[1] = work.scratch({pairedBox(second_->shape, output.box), SampleType::Float32});
      work.run(Convert{}, {inputs[1]}, {operands[1]});
    }
    if (second_) operands[1] = pairedBlock(operands[1], output.box.z);
    work.run(arithmetic_, operands, {output});
  }

 private:
  /// Masks stay masks under the operators that act as not, and, or and their like.
  static StackKind kindOf(std::span<const StackInfo> inputs, Operator op) {
    const bool masks =
        std::ranges::all_of(inputs, [](const StackInfo& input) { return input.kind == StackKind::Mask; });
    const bool logical =
        inputs.size() == 1 ? op == Operator::Invert : op != Operator::Divide && op != Operator::Power;
    return masks && logical ? StackKind::Mask : StackKind::Intensity;
  }

  /// float32 holds every value of the other kernel types.
  bool convertsSecond() const {
    return second_->type != output().type && second_->type != SampleType::Float32;
  }

  Arithmetic arithmetic_;
  std::optional<StackInfo> second_;
};

}  // namespace

Operation math() {
  return {
      .name = "math",
      .title = "Math",
      .group = "Intensity",
      .help =
          "Combines each voxel with a number or with a second image. The result keeps the input's type, so "
          "convert to float32 first where rounding and saturation are not wanted.",
      .other_names = {"Image Calculator", "Add", "Subtract", "Multiply", "Divide", "Difference", "Gamma",
                      "Log", "Square Root", "Invert", "arithmetic"},
      .presets = {{"Image Calculator", {{"with", kStartingValue}, {"value", ""}}},
                  {"Subtract", {{"op", "subtract"}}},
                  {"Multiply", {{"op", "multiply"}, {"value", "1"}}},
                  {"Divide", {{"op", "divide"}, {"value", "1"}}},
                  {"Difference", {{"op", "abs-difference"}}},
                  {"Gamma", {{"op", "power"}, {"value", "1"}}},
                  {"Log", {{"op", "log"}}},
                  {"Square Root", {{"op", "sqrt"}}},
                  {"Invert", {{"op", "invert"}}}},
      .parameters = {{.name = "op",
                      .label = "Operation",
                      .help =
                          "log is the natural logarithm. invert gives the type's maximum minus the value for "
                          "unsigned types, and otherwise the value's negative.",
                      .type = ParameterType::Choice,
                      .default_text = "add",
                      .choices = operatorNames()},
                     {.name = "value",
                      .label = "Value",
                      .help = "The number to combine with. Give it, or a second image as with=.",
                      .required = true,
                      .grey_level = true,
                      .depends_on = "op",
                      .only_for = binaryOperatorNames()},
                     {.name = "with",
                      .label = "Second image",
                      .help =
                          "The image to combine with. If it has one slice, channel or time point, that one "
                          "serves for all.",
                      .type = ParameterType::Image,
                      .instead_of = "value",
                      .depends_on = "op",
                      .only_for = binaryOperatorNames()}},
      .suggest =
          [](const StackInfo&) {
            return ArgumentTexts{{"value", "0"}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        const auto op = arguments.choice<Operator>("op", operatorNames());
        return std::make_unique<MathPlan>(
            inputs, Arithmetic{op, arguments.has("value") ? arguments.get<double>("value") : 0});
      },
  };
}

}  // namespace lamina::steps
