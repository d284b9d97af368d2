#include "pipeline/graph.h"

#include <map>

#include "core/text.h"
#include "io/utf8_path.h"
#include "ops/operation.h"
#include "ops/steps/convert.h"
#include "pipeline/lineage.h"
#include "pipeline/plan_node.h"

namespace lamina {
namespace {

NodeKey digest(const std::string& text) {
  const std::hash<std::string> hash;
  return {hash(text), hash("lamina " + text)};
}

/// StackInfo::channel_origins, for the result of `plan`.
std::vector<Index> channelOriginsAfter(const Plan& plan, const StackInfo& input) {
  const Index channels = plan.output().shape.c;
  if (channels == input.shape.c) return input.channel_origins;
  const GridMap map = plan.mapToInput();
  const Index known = std::max(input.shape.c, std::ssize(input.channel_origins));
  std::vector<bool> kept(known);
  std::vector<Index> origins;
  for (Index c = 0, next = known; c < channels; ++c) {
    const Index from = voxelAt(map({0, static_cast<double>(c)})[GridMap::C]);
    if (from < input.shape.c) kept.at(from) = true;
    origins.push_back(from < input.shape.c ? input.originOf(from) : next++);
  }
  for (Index c = 0; c < known; ++c) {
    if (!kept[c]) origins.push_back(input.originOf(c));
  }
  return origins;
}

/// Whether `plan` filters an image in which voxels were omitted. It then spreads their NaN, or fills it in.
bool filtersOmittedVoxels(const Plan& plan, const Node& input) {
  const StackInfo& output = plan.output();
  if (output.kind != StackKind::Intensity || output.shape != input.info.shape || !plan.keepsPlaces())
    return false;
  const Node* node = &input;
  while (node->plan && node->info.kind == StackKind::Intensity && !node->plan->omitsVoxels())
    node = node->inputs.front().get();
  if (!node->plan || !node->plan->omitsVoxels()) return false;
  if (plan.grainOf(0)) return true;
  const Box corner{.z = {0, 1}, .y = {0, 1}, .x = Range{0, kColumnAlignment}.within({0, output.shape.x})};
  return std::ranges::any_of(plan.needs(corner).inputs, [&](const InputBox& needed) {
    return needed.input == 0 && (needed.box.y != corner.y || needed.box.x != corner.x);
  });
}

/// Binds the steps of a recipe one after the other, keeping the results that have names.
class Binder {
 public:
  Binder(const NodePtr& source, const SideFileOpener& open)
      : open_(open), previous_(source), named_{{"source", source}} {}

  BoundStep bind(const Step& step, std::size_t number) {
    BoundStep bound;
    const std::string where = concat("Step ", number, " (", step.op, "): ");
    try {
      bound.input = step.from.empty() ? previous_ : lookUp(step.from);
      if (bound.input) bound.result = step.enabled ? apply(step, bound.input, bound.notes) : bound.input;
    } catch (const UsageError& error) {
      bound.failure = std::make_exception_ptr(UsageError(where + error.what()));
    } catch (const Error& error) {
      bound.failure = std::make_exception_ptr(Error(where + error.what()));
    }
    previous_ = bound.result;
    if (!step.name.empty()) named_[step.name] = bound.result;
    return bound;
  }

 private:
  NodePtr lookUp(const std::string& name) const {
    if (const auto found = named_.find(name); found != named_.end()) return found->second;
    std::vector<std::string> names;
    names.reserve(named_.size());
    for (const auto& entry : named_) names.push_back(entry.first);
    throw UsageError(concat("No earlier step is called '", name, "'. ", suggestAmong(name, names)));
  }

  NodePtr sideFile(const std::string& path, std::vector<std::string>& notes) const {
    const io::Dataset dataset = open_(path);
    notes.insert(notes.end(), dataset.warnings.begin(), dataset.warnings.end());
    if (dataset.series.size() > 1) {
      notes.push_back(concat(path, " has ", dataset.series.size(), " series, and the first is used."));
    }
    return sourceNode(dataset);
  }

  NodePtr image(const ImageName& name, std::vector<std::string>& notes) const {
    if (name.step.empty()) return sideFile(name.path, notes);
    NodePtr node = lookUp(name.step);
    if (!node) throw Error(concat("It needs the result called '", name.step, "', which cannot be made."));
    if (!name.channel) return node;
    return planNode("channel", concat("channel ", *name.channel),
                    steps::planChannel(node->info, *name.channel), {node});
  }

  NodePtr apply(const Step& step, const NodePtr& own_input, std::vector<std::string>& notes) const {
    const Operation& operation = findOperation(step.op);
    const std::size_t notes_before = notes.size();
    Arguments arguments = operation.parse(step.arguments);
    if (operation.follow != nullptr)
      arguments = operation.follow(arguments, trailOf(*own_input), own_input->info.shape, notes);

    std::vector<NodePtr> inputs = {fitted(own_input, operation, notes)};
    std::string recipe = operation.name;
    for (const Parameter& parameter : operation.parameters) {
      NodePtr second;
      if (arguments.has(parameter.name)) {
        const Value& value = arguments.values.at(parameter.name);
        // An image enters the key as an input, so renaming a result recomputes nothing.
        const auto* name = std::get_if<ImageName>(&value);
        if (name != nullptr) second = image(*name, notes);
        recipe += concat(" ", parameter.name, "=", name != nullptr ? "" : formatValue(parameter, value));
      } else if (parameter.defaults_to_grey) {
        second = greyImageOf(own_input);
      }
      if (second)
        inputs.push_back(operation.any_type ? second : inKernelType(second, "A second image", notes));
    }
    if (operation.groundwork != nullptr) {
      inputs.push_back(apply(parseStep(operation.groundwork(arguments)), inputs.front(), notes));
    }

    std::vector<StackInfo> infos(inputs.size());
    std::ranges::transform(inputs, infos.begin(), &Node::info);
    std::unique_ptr<Plan> plan = operation.plan(arguments, infos);
    std::vector<Index> channels = limitedChannels(step, operation, infos.front(), plan->output());
    if (!channels.empty() && plan->output().type != infos.front().type) {
      // The step is fitted afresh to float32, which it keeps.
      notes.resize(notes_before);
      notes.push_back(concat("The other channels were converted from ", nameOf(own_input->info.type),
                             " to float32, which this step makes."));
      return apply(step, apply(parseStep("convert dtype=float32"), own_input, notes), notes);
    }
    std::ranges::move(plan->notes(), std::back_inserter(notes));
    if (filtersOmittedVoxels(*plan, *own_input))
      notes.emplace_back(
          "A filter can move the edge of the voxels that were omitted. Put it before the clear step.");
    return withGreyImages(
        step, planNode(operation.name, recipe, std::move(plan), std::move(inputs), std::move(channels)));
  }

  /// Where a step moves a mask or labels, it moves their grey image too. That costs nothing until it is used.
  NodePtr withGreyImages(Step step, const NodePtr& result) const {
    const NodePtr& input = result->inputs.front();
    Shape grid = input->info.shape;
    grid.c = result->info.shape.c;
    const bool moves = !result->plan->keepsPlaces() || grid != result->info.shape;
    if (input->info.kind == StackKind::Intensity || !moves || !result->channels.empty() ||
        result->plan->mapToInput().nominal_along)
      return result;
    const auto moved = [&](const NodePtr& grey) {
      std::vector<std::string> unheard;
      return grey ? apply(step, grey, unheard) : nullptr;
    };
    Node node = *result;
    step.channels.clear();
    node.grey_of_same_channels = moved(greyImageOf(input, true));
    // All channels are measured, whichever are kept of the labels.
    step.arguments.erase("c");
    node.grey = moved(greyImageOf(input));
    return std::make_shared<const Node>(std::move(node));
  }

  /// A step's own input, as its operation takes it.
  NodePtr fitted(const NodePtr& input, const Operation& operation, std::vector<std::string>& notes) const {
    const StackInfo& info = input->info;
    if (operation.takes == StackKind::Mask) {
      return info.type == SampleType::UInt8 ? input
                                            : planNode("mask", "to mask", steps::planToMask(info), {input});
    }
    if (operation.takes == StackKind::Intensity)
      return operation.any_type ? input : inKernelType(input, "The input", notes);
    if (info.kind == StackKind::Mask) {
      notes.emplace_back("The input is a mask, so its connected parts are taken as the objects.");
      return apply(parseStep("label"), input, notes);
    }
    if (info.kind == StackKind::Intensity) {
      notes.emplace_back(
          "The input's values are taken as labels. If it is a grey image or a mask, segment or label it "
          "first.");
    }
    return info.type == SampleType::UInt32
               ? input
               : planNode("convert", "to labels", steps::planToLabels(info), {input});
  }

  static NodePtr inKernelType(const NodePtr& input, std::string_view what, std::vector<std::string>& notes) {
    if (isKernelType(input->info.type)) return input;
    NodePtr converted = planNode("convert", "to kernel type", steps::planToKernelType(input->info), {input});
    notes.push_back(concat(what, " was converted from ", nameOf(input->info.type), " to ",
                           nameOf(converted->info.type), "."));
    return converted;
  }

  static std::vector<Index> limitedChannels(const Step& step, const Operation& operation,
                                            const StackInfo& input, const StackInfo& output) {
    std::vector<Index> channels = step.channels;
    if (channels.empty()) return channels;
    std::ranges::sort(channels);
    channels.erase(std::unique(channels.begin(), channels.end()), channels.end());
    if (channels.front() < 0 || channels.back() >= input.shape.c) {
      throw UsageError(concat("There is no channel ",
                              channels.front() < 0 ? channels.front() : channels.back(),
                              ": the stack has channels 0 to ", input.shape.c - 1, "."));
    }
    if (!operation.canLimitChannels(input, output)) {
      throw UsageError(
          concat("channels= cannot limit this step, since its result and the other channels would differ in ",
                 output.shape == input.shape ? "type" : "shape", ". Pick the channels with crop c= first."));
    }
    if (std::ssize(channels) == input.shape.c) channels.clear();
    return channels;
  }

  const SideFileOpener& open_;
  NodePtr previous_;
  std::map<std::string, NodePtr> named_;
};

}  // namespace

NodePtr planNode(std::string title, std::string recipe, std::unique_ptr<Plan> plan,
                 std::vector<NodePtr> inputs, std::vector<Index> channels) {
  for (const NodePtr& input : inputs) recipe += concat("<", input->key[0], ":", input->key[1]);
  for (const Index channel : channels) recipe += concat("#", channel);
  Node node{digest(recipe),  std::move(title),  plan->output(),     nullptr,
            std::move(plan), std::move(inputs), std::move(channels)};
  if (!node.inputs.empty())
    node.info.channel_origins = channelOriginsAfter(*node.plan, node.inputs.front()->info);
  if (!node.channels.empty()) {
    // The channels that are left alone keep their meaning and their contrast.
    const StackInfo& before = node.inputs.front()->info;
    if (node.info.kind != before.kind) node.info.kind = StackKind::Intensity;
    node.info.channels.resize(node.info.shape.c);
    for (Index c = 0; c < before.shape.c; ++c) {
      if (std::ranges::count(node.channels, c) == 0) node.info.channels[c] = before.channel(c);
    }
  }
  return std::make_shared<const Node>(std::move(node));
}

bool Node::appliesTo(Index channel) const {
  return channels.empty() || std::ranges::binary_search(channels, channel);
}

std::optional<InputBox> Node::borrow(const Box& slice) const {
  if (!appliesTo(slice.c)) return InputBox{0, slice};
  return plan ? plan->borrow(slice) : std::nullopt;
}

std::optional<Box> Node::grainOf(const Box& slice) const {
  const std::optional<Range> z = plan && appliesTo(slice.c) ? plan->grainOf(slice.z.begin) : std::nullopt;
  if (!z) return std::nullopt;
  return info.shape.volume(slice.t, slice.c).withZ(*z);
}

NodePtr greyImageOf(const NodePtr& node, bool same_channels) {
  NodePtr grey;
  for (NodePtr at = node; !at->info.rescale; at = at->inputs.front()) {
    if (at->info.kind == StackKind::Intensity) grey = at;
    if (const NodePtr& moved = same_channels ? at->grey_of_same_channels : at->grey) return moved;
    if (!at->plan || !at->plan->keepsPlaces()) break;
    Shape before = at->inputs.front()->info.shape;
    if (!same_channels) before.c = at->info.shape.c;
    if (before != at->info.shape) break;
  }
  return grey;
}

NodePtr Graph::result() const {
  for (const BoundStep& step : steps) {
    if (step.failure) std::rethrow_exception(step.failure);
  }
  return steps.empty() ? source : steps.back().result;
}

NodePtr sourceNode(const io::Dataset& dataset, Index series) {
  if (!Range{0, std::ssize(dataset.series)}.contains(series)) {
    throw UsageError(
        concat(dataset.name, " has no series ", series, ". Allowed: 0 to ", dataset.series.size() - 1, "."));
  }
  const std::shared_ptr<const io::Source>& source = dataset.series[series].source;
  NodePtr stored = std::make_shared<const Node>(
      Node{.key = digest(concat(series, " of ", dataset.identity)),
           .title = "read",
           .info = source->info(),
           .source = source,
           .name = dataset.series.size() > 1 ? concat(dataset.name, "#", series) : dataset.name});
  if (!stored->info.rescale) return stored;
  return planNode("rescale", "rescale", steps::planRescale(stored->info), {stored});
}

io::Dataset openSideFile(const std::string& path) {
  return io::open({io::pathFromUtf8(path)});
}

Graph bindRecipe(const Recipe& recipe, const NodePtr& source, const SideFileOpener& open) {
  Graph graph{source};
  Binder binder(source, open);
  for (const Step& step : recipe.steps) graph.steps.push_back(binder.bind(step, graph.steps.size() + 1));
  return graph;
}

}  // namespace lamina
