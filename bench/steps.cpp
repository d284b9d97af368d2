#include "bench/steps.h"

#include <cmath>

#include "bench/timing.h"
#include "bench/volume.h"
#include "core/text.h"
#include "cpu/backend.h"

namespace lamina::bench {
namespace {

std::vector<double> valuesIn(Evaluator& evaluator, const Node& node, const Box& box) {
  std::vector<double> values;
  evaluator.read(node, box, [&](Index, const PlaneView& plane) {
    visitType(plane.type, [&]<class T>(T) {
      for (Index y = 0; y < plane.height; ++y) {
        for (Index x = 0; x < plane.width; ++x) values.push_back(static_cast<double>(plane.row<T>(y)[x]));
      }
    });
  });
  return values;
}

/// Smoothing may differ by a grey level between back ends, and move a few objects.
void checkValues(const Summary& found, const Summary& expected) {
  const auto agree = [](const auto& one, const auto& other) {
    return std::abs(one.second - other.second) <= 1e-3 * std::abs(other.second);
  };
  if (!std::ranges::equal(found.values, expected.values, agree))
    throw Error("The values differ from the CPU's.");
}

/// Compares some rows of what the evaluator holds of `node` with the CPU's own computation of `reference`.
void checkRows(Evaluator& evaluator, const Node& node, const Node& reference) {
  const Shape& shape = node.info.shape;
  Box rows = shape.volume(0, 0).slice(shape.z * 2 / 3);
  rows.y = Range{shape.y - 40, shape.y}.within(rows.y);
  Evaluator on_cpu(cpu::makeBackend());
  const std::vector<double> expected = valuesIn(on_cpu, reference, rows);
  const std::vector<double> found = valuesIn(evaluator, node, rows);
  if (const auto summary = evaluator.summary(node, 0, 0))
    checkValues(*summary, *on_cpu.summary(reference, 0, 0));
  const auto [low, high] = std::ranges::minmax(expected);
  const double tolerance = isFloat(node.info.type) ? 1e-4 * (high - low) : 1;
  if (!std::ranges::equal(found, expected,
                          [&](double a, double b) { return a == b || std::abs(a - b) <= tolerance; }))
    throw Error("The result differs from the CPU's.");
}

NodePtr resultOfSteps(const NodePtr& volume, std::string_view steps) {
  Recipe recipe;
  for (const std::string_view step : split(steps, '|')) recipe.steps.push_back(parseStep(trim(step)));
  return bindRecipe(recipe, volume, makePsf).result();
}

void computeWhole(Evaluator& evaluator, const Node& node) {
  evaluator.summary(node, 0, 0);
  // One slice brings its grain. Asking for all would count the result twice against the budget.
  const Box volume = node.info.shape.volume(0, 0);
  evaluator.fetch(node, node.grainOf(volume.slice(0)) == volume ? volume.slice(0) : volume);
}

double timeWhole(Evaluator& evaluator, const Node& node) {
  const double time =
      medianMilliseconds([&] { computeWhole(evaluator, node); }, [&] { evaluator.forget(node); });
  evaluator.forget(node);
  return time;
}

}  // namespace

double timeSteps(Evaluator& evaluator, const NodePtr& volume, std::string_view steps) {
  const NodePtr result = resultOfSteps(volume, steps);
  computeWhole(evaluator, *result);
  checkRows(evaluator, *result, *result);
  return timeWhole(evaluator, *result);
}

Cost costOfSteps(const std::shared_ptr<Backend>& backend, const NodePtr& volume, std::string_view steps) {
  Evaluator evaluator(backend);
  const double time = timeWhole(evaluator, *resultOfSteps(volume, steps));
  return {time, evaluator.memory().peak_bytes};
}

double timeHistogram(Evaluator& evaluator, const Node& volume) {
  const Box whole = volume.info.shape.volume(0, 0);
  const Block block = evaluator.fetch(volume, whole);
  SlabPool no_scratch(evaluator.backend(), 0);
  const auto count = [&] {
    return gatherHistogram(block.type, 0, [&](const Kernel& kernel) {
      evaluator.backend().run(kernel, {{&block, 1}, {}, no_scratch, Job{}});
    });
  };
  if (count().counts != Evaluator(cpu::makeBackend()).histogram(volume, 0, 0, whole.z, 0).counts)
    throw Error("The result differs from the CPU's.");
  return medianMilliseconds(count);
}

double timeLoading(Evaluator& evaluator, const Node& volume, const std::filesystem::path& file) {
  NodePtr loaded;
  const auto load = [&] {
    loaded = sourceNode(io::open({file}));
    evaluator.fetch(*loaded, loaded->info.shape.volume(0, 0));
  };
  load();
  checkRows(evaluator, *loaded, volume);
  const double time = medianMilliseconds(load, [&] { evaluator.forget(*loaded); });
  evaluator.forget(*loaded);
  return time;
}

}  // namespace lamina::bench
