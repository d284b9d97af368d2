// The minimum and the maximum of a neighbourhood, and the filters that are made of them.

#include "ops/kernels/extreme.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/neighbourhood.h"

namespace lamina::steps {
namespace {

enum class Morphology : std::uint8_t { Minimum, Maximum, Open, Close, TopHat };

constexpr Neighbourhood neighbourhoodFor(Morphology filter) {
  const bool wide = filter == Morphology::TopHat;
  return {.usual_radius = wide ? 10.0 : 1.0, .slider_end = wide ? 100.0 : 25.0, .largest_radius = 1000};
}

std::vector<Extreme> extremePasses(const Neighbourhood& neighbourhood, const Arguments& arguments,
                                   const StackInfo& input, bool greatest) {
  std::optional<Zyx<Index>> radius = neighbourhood.boxRadius(arguments, input);
  if (!radius) return {Extreme::over(neighbourhood.footprint(arguments, input), greatest)};
  // A box that reaches further finds nothing new.
  for (int axis = 0; axis < 3; ++axis)
    (*radius)[axis] = std::min((*radius)[axis], input.shape.size()[axis] - 1);
  return Extreme::passesOverBox(*radius, greatest);
}

class MorphologyPlan : public Plan {
 public:
  MorphologyPlan(Morphology filter, const Arguments& arguments, const StackInfo& input)
      : Plan(filter == Morphology::TopHat ? withNewValues(input, input.type, topHatKind(input)) : input) {
    const bool greatest_first = filter == Morphology::Maximum || filter == Morphology::Close;
    passes_ = extremePasses(neighbourhoodFor(filter), arguments, input, greatest_first);
    if (filter == Morphology::Minimum || filter == Morphology::Maximum) return;
    for (Extreme pass : std::vector(passes_)) {
      pass.greatest = !pass.greatest;
      passes_.push_back(std::move(pass));
    }
    passes_.back().subtracted = filter == Morphology::TopHat;
  }

  Needs needs(const Box& box) const override {
    const std::vector<Box> boxes = boxesAlong(box);
    Needs needs{.inputs = {{0, boxes.front()}}};
    // Two results are held at a time, and none is larger than those before it.
    for (std::size_t pass = 1; pass < std::min<std::size_t>(passes_.size(), 3); ++pass)
      needs.scratch.push_back({boxes[pass], output().type});
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const std::vector<Box> boxes = boxesAlong(output.box);
    Block filtered = inputs[0];
    for (std::size_t pass = 0; pass < passes_.size(); ++pass) {
      const bool last = pass + 1 == passes_.size();
      const Block next = last ? output : work.scratch({boxes[pass + 1], output.type});
      work.run(passes_[pass],
               passes_[pass].subtracted ? std::vector{filtered, inputs[0]} : std::vector{filtered}, {next});
      filtered = next;
    }
  }

 private:
  /// What the opening removes from a mask is a mask.
  static StackKind topHatKind(const StackInfo& input) {
    return input.kind == StackKind::Mask ? StackKind::Mask : StackKind::Intensity;
  }

  /// What each pass reads, and then `result`.
  std::vector<Box> boxesAlong(const Box& result) const {
    std::vector<Box> boxes(passes_.size() + 1, result);
    for (std::size_t pass = passes_.size(); pass-- > 0;) {
      boxes[pass] = output().shape.grow(boxes[pass + 1], passes_[pass].radius);
      boxes[pass].x.begin -= boxes[pass].x.begin % kColumnAlignment;
    }
    return boxes;
  }

  std::vector<Extreme> passes_;
};

/// Completes a declaration that has its names and its help.
template <Morphology kFilter>
Operation declareMorphology(Operation operation) {
  operation.group = "Filters";
  operation.parameters = neighbourhoodFor(kFilter).parameters();
  operation.suggest = [](const StackInfo& input) { return neighbourhoodFor(kFilter).suggest(input); };
  operation.plan = [](const Arguments& arguments,
                      std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
    return std::make_unique<MorphologyPlan>(kFilter, arguments, inputs[0]);
  };
  return operation;
}

}  // namespace

Operation minimum() {
  return declareMorphology<Morphology::Minimum>(
      {.name = "minimum",
       .title = "Minimum",
       .help = "Replaces each voxel by the least of its neighbourhood, which shrinks bright objects.",
       .other_names = {"Minimum 3D", "Erode", "erosion"},
       .presets = {{"Minimum 3D", {{"radius", "1"}}}}});
}

Operation maximum() {
  return declareMorphology<Morphology::Maximum>(
      {.name = "maximum",
       .title = "Maximum",
       .help = "Replaces each voxel by the greatest of its neighbourhood, which grows bright objects.",
       .other_names = {"Maximum 3D", "Dilate", "dilation"},
       .presets = {{"Maximum 3D", {{"radius", "1"}}}}});
}

Operation open() {
  return declareMorphology<Morphology::Open>(
      {.name = "open",
       .title = "Opening",
       .help = "The minimum and then the maximum. It removes bright details that the neighbourhood does not "
               "fit into.",
       .other_names = {"Open", "Gray Morphology", "remove specks"}});
}

Operation close() {
  return declareMorphology<Morphology::Close>(
      {.name = "close",
       .title = "Closing",
       .help = "The maximum and then the minimum. It fills dark details that the neighbourhood does not fit "
               "into.",
       .other_names = {"Close-", "Gray Morphology", "bridge gaps"}});
}

Operation topHat() {
  return declareMorphology<Morphology::TopHat>(
      {.name = "top-hat",
       .title = "Top hat",
       .help = "The input minus its opening. It removes the background and keeps bright objects, so choose a "
               "radius above theirs.",
       .other_names = {"Top Hat", "White Top Hat", "remove background"}});
}

}  // namespace lamina::steps
