#include "pipeline/cluster/splitting.h"

#include <map>

#include "core/text.h"

namespace lamina::cluster {
namespace {

/// How much of the stack a step goes through for one slice of its own.
enum class Reach : std::uint8_t { Part, Volume, TimePoint, AllTimes };

/// Goes through a graph's nodes, each of them once.
class ReachFinder {
 public:
  explicit ReachFinder(const NodePtr& source) : from_stack_{{source.get(), true}} {}

  /// The furthest reach of `node` and of those before it that have not been seen yet.
  Reach visit(const NodePtr& node) {
    if (from_stack_.contains(node.get())) return Reach::Part;
    Reach reach = Reach::Part;
    bool from_stack = false;
    for (const NodePtr& input : node->inputs) {
      reach = std::max(reach, visit(input));
      from_stack = from_stack || from_stack_.at(input.get());
    }
    from_stack_[node.get()] = from_stack;
    if (!from_stack) return reach;
    seen_.push_back(node);
    return std::max({reach, reachOfSummary(*node), reachOfSlices(*node)});
  }

  /// Those that draw on the stack, each after its inputs.
  const std::vector<NodePtr>& seen() const { return seen_; }

 private:
  /// A side file, such as a flat field, is taken to be small enough for every block to read.
  bool spansVolume(const Node& node, const std::vector<InputBox>& parts) const {
    return std::ranges::any_of(parts, [&](const InputBox& part) {
      const Node& input = *node.inputs[part.input];
      const Shape& shape = input.info.shape;
      return from_stack_.at(&input) && shape.z > 1 && part.box.size() == shape.size();
    });
  }

  Reach reachOfSummary(const Node& node) const {
    const SummaryScope scope = node.plan->summaryScope();
    const std::optional<std::vector<InputBox>> samples = node.plan->summarySamples();
    if (scope == SummaryScope::None || (samples && !spansVolume(node, *samples))) return Reach::Part;
    if (node.info.shape.t > 1 && (scope == SummaryScope::Channel || scope == SummaryScope::Stack))
      return Reach::AllTimes;
    return scope == SummaryScope::TimePoint || scope == SummaryScope::Stack ? Reach::TimePoint
                                                                            : Reach::Volume;
  }

  /// The first slice has a margin on one side only, so a wide filter is not taken for a global step.
  Reach reachOfSlices(const Node& node) const {
    const Shape& shape = node.info.shape;
    for (Index c = 0; c < shape.c; ++c) {
      const Box slice = shape.volume(0, c).slice(0);
      if (node.borrow(slice)) continue;
      const Box grain = node.grainOf(slice).value_or(slice);
      if (shape.z > 1 && grain.z.size() == shape.z) return Reach::Volume;
      const Needs needs = node.plan->needs(grain);
      if (spansVolume(node, needs.inputs) || spansVolume(node, needs.scanned)) return Reach::Volume;
    }
    return Reach::Part;
  }

  std::map<const Node*, bool> from_stack_;
  std::vector<NodePtr> seen_;
};

Index planesTiedBy(Reach reach, const Shape& shape) {
  if (reach == Reach::Part) return 1;
  return reach == Reach::Volume ? shape.z : reach == Reach::TimePoint ? shape.c * shape.z : shape.planes();
}

[[noreturn]] void refuseSplit(std::string_view cause, std::size_t step) {
  throw UsageError(
      concat(cause, ", so the work cannot be split by blocks. ",
             step == 0 ? "Run it" : "Split the steps before it by blocks, and run the rest on their result",
             " with --split files, which gives a whole stack to one task."));
}

}  // namespace

Splitting::Splitting(const Recipe& recipe, const Graph& graph) : shape_(graph.result()->info.shape) {
  constexpr std::array kNeeded = {"", "a whole volume", "a whole time point", "all time points"};
  if (shape_.planes() == 1 && graph.source->info.shape.planes() == 1)
    refuseSplit("The stack is a single plane", 0);
  ReachFinder finder(graph.source);
  for (std::size_t i = 0; i < graph.steps.size(); ++i) {
    const NodePtr& node = graph.steps[i].result;
    const std::string step = concat("Step ", i + 1, " (", recipe.steps[i].op, ")");
    if (shape_.planes() == 1 && node->info.shape.planes() == 1)
      refuseSplit(step + " leaves a single plane", i);
    const Reach reach = finder.visit(node);
    if (reach == Reach::Part) continue;
    const std::string cause = concat(step, " draws on ", kNeeded.at(static_cast<std::size_t>(reach)));
    const Index planes = planesTiedBy(reach, shape_);
    if (planes == shape_.planes()) refuseSplit(cause, i);
    if (planes <= unit_planes_) continue;
    unit_planes_ = planes;
    note_ = concat(cause, ", so no block is smaller than that.");
  }
  for (const NodePtr& node : finder.seen()) {
    if (node->info.shape.z == shape_.z && node->plan->grainOf(0)) grained_ = node;
  }
}

Index Splitting::nextCut(Index plane) const {
  plane = std::min(roundUp(plane, unit_planes_), shape_.planes());
  const Index z = plane % shape_.z;
  if (z == 0 || !grained_) return plane;
  return plane - z + grained_->plan->grainOf(z - 1).value_or(Range{0, z}).end;
}

}  // namespace lamina::cluster
