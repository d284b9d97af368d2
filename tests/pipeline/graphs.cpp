#include "tests/pipeline/graphs.h"

#include <cmath>

#include "core/text.h"
#include "pipeline/export.h"
#include "tests/pipeline/examples.h"
#include "tests/support/backend_test.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

/// From 0 to 1, with peaks that are not evenly spaced.
double spotsAt(double z, double y, double x) {
  const double wave = std::cos(z * 0.5) * std::cos(y * 0.6 + x * 0.05) * std::cos(x * (0.3 + x * 0.002));
  return wave * wave;
}

Volume spottedVolume(const Box& box, SampleType type) {
  const double scale = sampleBytes(type) == 1 ? 1 : 100;
  const double offset = isUnsigned(type) ? 0 : -20;
  Volume volume = Volume::random(box, type, 10 * box.t + box.c, {5, 40});
  forEachVoxel(box, [&](Index z, Index y, Index x) {
    const double spots = spotsAt(z + box.c, y - box.t, x + 2 * box.t) * (200 - 10 * box.t - 3 * box.c);
    volume.set(z, y, x, (volume.at(z, y, x) + spots + offset) * scale + (x * 7 + y * 3 + z) % 11);
  });
  return volume;
}

}  // namespace

io::Dataset datasetOf(std::shared_ptr<const io::Source> source, const std::string& identity) {
  return {.name = identity, .identity = identity, .series = {{.source = std::move(source)}}};
}

std::shared_ptr<MemorySource> spottedStack(const Shape& shape, SampleType type) {
  StackInfo info{.shape = shape, .type = type, .calibration = {{0.5, 0.25, 0.25}, Unit::Micrometre, 2.5}};
  for (Index c = 0; c < shape.c; ++c) {
    info.channels.push_back({concat("dye ", c), colourRamp({255, static_cast<std::uint8_t>(c), 0})});
  }
  std::vector<Volume> volumes;
  for (Index t = 0; t < shape.t; ++t) {
    for (Index c = 0; c < shape.c; ++c) volumes.push_back(spottedVolume(shape.volume(t, c), type));
  }
  return std::make_shared<MemorySource>(std::move(info), std::move(volumes));
}

Recipe recipeOf(std::string_view steps) {
  Recipe recipe;
  if (steps.empty()) return recipe;
  for (const std::string_view step : split(steps, '|')) recipe.steps.push_back(parseStep(step));
  return recipe;
}

Graph graphOf(const std::shared_ptr<const io::Source>& source, std::string_view steps) {
  const NodePtr first = sourceNode(datasetOf(source, describe(source->info())));
  return bindRecipe(recipeOf(steps), first,
                    [&](const std::string& name) { return exampleFile(name, first->info); });
}

Volume readBox(Evaluator& evaluator, const Node& node, const Box& box, const Job& job) {
  Volume volume(box, node.info.type);
  Index next = box.z.begin;
  const auto keep = [&](Index z, const PlaneView& plane) {
    if (z != next++ || plane.height != box.y.size() || plane.width != box.x.size()) {
      throw std::logic_error(concat("Slice ", z, " is not the next part of ", describeBox(box)));
    }
    copyPlane(plane, volume.plane(z));
  };
  evaluator.read(node, box, keep, job);
  EXPECT_EQ(next, box.z.end);
  return volume;
}

Volume fetchBox(Evaluator& evaluator, const Node& node, const Box& box, const Job& job) {
  const Block block = evaluator.fetch(node, box, job);
  EXPECT_EQ(block.box.z, box.z);
  return download(evaluator.backend(), block).crop(box);
}

Box lastVolume(const Node& node) {
  return node.info.shape.volume(node.info.shape.t - 1, node.info.shape.c - 1);
}

Index leastBudget(const std::shared_ptr<Backend>& backend, const Graph& graph) {
  return amountNamedIn(refusalOf<OutOfMemory>([&] { budgetForExport(*backend, graph, 1); }));
}

Index amountNamedIn(std::string_view message) {
  const std::vector<std::string_view> words = split(message, ' ');
  const auto option = std::ranges::find(words, "--memory");
  return words.end() - option < 2 ? 0 : parseBytes(option[1]).value_or(0);
}

}  // namespace lamina::testing
