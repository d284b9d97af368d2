#include "ops/kernels/project.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/project_picks.h"

namespace lamina::steps {
namespace {

enum class Projection : std::uint8_t { Max, Min, Mean, Sum, Deviation, Median, Focus };

std::vector<std::string> projectionNames() {
  return {"max", "min", "mean", "sum", "std", "median", "focus"};
}

StackInfo projected(StackInfo stack, Projection method, bool along_time) {
  if (along_time) {
    stack.shape.t = 1;
  } else {
    stack.shape.z = 1;
  }
  if (method == Projection::Max || method == Projection::Min || method == Projection::Focus) return stack;
  return withNewValues(stack, SampleType::Float32);
}

class ProjectPlan : public Plan {
 public:
  ProjectPlan(const StackInfo& input, Projection method, bool along_time)
      : Plan(projected(input, method, along_time)),
        input_shape_(input.shape),
        method_(method),
        along_time_(along_time) {}

  GridMap mapToInput() const override {
    return along_time_ ? GridMap::ofProjection(GridMap::T, input_shape_.t)
                       : GridMap::ofProjection(GridMap::Z, input_shape_.z);
  }

  Needs needs(const Box& box) const override {
    Needs needs{.scanned = {{0, box}}};
    if (fold() == Fold::Moments) needs.scratch = {momentsFor(box)};
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const override {
    const Box& box = output.box;
    const Block state = fold() == Fold::Moments ? work.scratch(momentsFor(box)) : output;
    const auto stateOf = [&](Index z) {
      const Index depth = state.box.z.size() / box.z.size();
      return state.withZ({z * depth, (z + 1) * depth});
    };

    if (along_time_) {
      for (Index t = 0; t < input_shape_.t; ++t) {
        work.scan({0, {t, box.c, box.z, box.y, box.x}}, [&](const Block& part) {
          for (Index z = part.box.z.begin; z < part.box.z.end; ++z) {
            work.run(FoldProjection{fold(), t == 0}, {part.withZ({z, z + 1})}, {stateOf(z)});
          }
        });
      }
    } else {
      work.scan({0, box.withZ({0, input_shape_.z})}, [&](const Block& part) {
        work.run(FoldProjection{fold(), part.box.z.begin == 0}, {part}, {state});
      });
    }

    if (fold() != Fold::Moments) return;
    for (Index z = box.z.begin; z < box.z.end; ++z) {
      work.run(FinishProjection{statistic()}, {stateOf(z)}, {output.withZ({z, z + 1})});
    }
  }

 private:
  static BlockShape momentsFor(const Box& box) {
    return {box.withZ({box.z.begin * Moments::kSlices, box.z.end * Moments::kSlices}), SampleType::Float64};
  }

  Fold fold() const {
    return method_ == Projection::Max ? Fold::Max : method_ == Projection::Min ? Fold::Min : Fold::Moments;
  }

  Statistic statistic() const {
    return method_ == Projection::Sum    ? Statistic::Sum
           : method_ == Projection::Mean ? Statistic::Mean
                                         : Statistic::Deviation;
  }

  Shape input_shape_;
  Projection method_;
  bool along_time_;
};

std::unique_ptr<Plan> planProjection(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const auto method = arguments.choice<Projection>("method", projectionNames());
  const bool along_time = arguments.get<std::string>("axis") == "t";
  if (method == Projection::Median) {
    return planMedianProjection(input, projected(input, method, along_time), along_time);
  }
  if (method == Projection::Focus) {
    const auto radius = static_cast<Index>(arguments.get<double>("radius"));
    return planFocusProjection(input, projected(input, method, along_time), along_time, radius);
  }
  return std::make_unique<ProjectPlan>(input, method, along_time);
}

}  // namespace

Operation project() {
  return {
      .name = "project",
      .title = "Project",
      .group = "Geometry",
      .help = "Combines all slices, or all time points, into one. NaN is skipped.",
      .other_names = {"Z Project", "Max Intensity", "Average Intensity", "Sum Slices", "Standard Deviation",
                      "Median", "Extended Depth of Field", "Stack Focuser", "MIP"},
      .presets = {{"Average Intensity", {{"method", "mean"}}},
                  {"Sum Slices", {{"method", "sum"}}},
                  {"Standard Deviation", {{"method", "std"}}},
                  {"Median", {{"method", "median"}}},
                  {"Extended Depth of Field", {{"method", "focus"}}},
                  {"Stack Focuser", {{"method", "focus"}}}},
      .parameters =
          {{.name = "method",
            .label = "Method",
            .help =
                "max, min and focus keep the type, and the others give float32. std divides by n - 1. focus "
                "takes each pixel from the slice that is sharpest around it, by the square of its Laplacian.",
            .type = ParameterType::Choice,
            .default_text = "max",
            .choices = projectionNames()},
           {.name = "axis",
            .label = "Along",
            .help = "The axis that is combined.",
            .type = ParameterType::Choice,
            .default_text = "z",
            .choices = {"z", "t"}},
           {.name = "radius",
            .label = "Radius",
            .help = "How far around a pixel sharpness counts, in pixels. More is calmer, and less follows "
                    "steep surfaces.",
            .type = ParameterType::Integer,
            .default_text = "10",
            .limits = {0, 100},
            .slider = Interval{0, 40},
            .depends_on = "method",
            .only_for = {"focus"}}},
      .any_type = true,
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"axis", input.shape.z == 1 && input.shape.t > 1 ? "t" : "z"}};
          },
      .plan = planProjection,
  };
}

}  // namespace lamina::steps
