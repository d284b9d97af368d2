// What must hold for every operation. The cases are called EveryOperation.PROPERTY/OPERATION/BACKEND, and run
// the lines of examples.cpp.

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "app/devices.h"
#include "core/text.h"
#include "cpu/backend.h"
#include "tests/pipeline/examples.h"
#include "tests/pipeline/graphs.h"
#include "tests/pipeline/watched_backend.h"
#include "tests/support/environment.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

using BackendPtr = std::shared_ptr<Backend>;

/// Wide enough for a box to begin and end within a row of blocks.
constexpr Shape kUsualShape{3, 2, 7, 21, 101};
constexpr Shape kDeepShape{3, 2, 80, 12, 64};

/// Calls `check` with the example bound to the usual stack, and to each other type and size that it accepts.
void onManyStacks(const Example& example, const std::function<void(const Node&)>& check) {
  const std::vector<std::pair<Shape, SampleType>> stacks = {
      {kUsualShape, SampleType::UInt16},       {{3, 2, 5, 19, 70}, SampleType::UInt8},
      {{3, 2, 4, 33, 37}, SampleType::Int16},  {{3, 2, 6, 13, 97}, SampleType::Float32},
      {{3, 2, 3, 11, 33}, SampleType::UInt32}, {{3, 2, 1, 35, 65}, SampleType::UInt16},
      {{1, 2, 2, 1, 31}, SampleType::Float32}, {{2, 2, 3, 5, 1}, SampleType::UInt8},
      {{1, 1, 1, 1, 1}, SampleType::Int16}};
  for (const auto& [shape, type] : stacks) {
    const Graph graph = graphOf(spottedStack(shape, type), example.steps);
    SCOPED_TRACE(describe(graph.source->info));
    if (shape != kUsualShape && refusalOf([&] { graph.result(); }) != "accepted") continue;
    check(*graph.result());
  }
}

Range randomRange(Range within, std::mt19937& random) {
  const Index one = within.begin + random() % within.size();
  const Index other = within.begin + random() % within.size();
  return {std::min(one, other), std::max(one, other) + 1};
}

/// The same bytes, so that not even the sign of a zero differs.
::testing::AssertionResult identical(const Volume& actual, const Volume& expected) {
  ::testing::AssertionResult same = sameVoxels(actual, expected);
  if (!same || actual.bytes() == expected.bytes()) return same;
  return ::testing::AssertionFailure() << "A zero or a NaN has other bits in " << describeBox(actual.box());
}

void anyBoxEqualsTheExport(const Example& example, const BackendPtr& backend) {
  std::mt19937 random(1);
  onManyStacks(example, [&](const Node& node) {
    const Shape& shape = node.info.shape;
    const Index t = random() % shape.t;
    const Box volume = shape.volume(t, shape.c - 1);
    Evaluator exporter(backend);
    const Volume exported = readBox(exporter, node, volume);

    // The previews share a cache, as they do in the window.
    Evaluator previewer(backend);
    for (int round = 0; round < 4; ++round) {
      const Box box{volume.t, volume.c, randomRange(volume.z, random), randomRange(volume.y, random),
                    randomRange(volume.x, random)};
      ASSERT_TRUE(identical(fetchBox(previewer, node, box), exported.crop(box)));
    }
    for (const Index z : {shape.z / 2, Index{0}, shape.z - 1}) {
      ASSERT_TRUE(identical(fetchBox(previewer, node, volume.slice(z)), exported.crop(volume.slice(z))));
    }
    ASSERT_TRUE(identical(readBox(previewer, node, volume), exported));
  });
}

void aSmallBudgetEqualsALarge(const Example& example, const BackendPtr& backend) {
  const Graph graph = graphOf(spottedStack(kDeepShape), example.steps);
  const Node& node = *graph.result();
  const Box volume = lastVolume(node);
  Evaluator roomy(backend);
  const Volume expected = readBox(roomy, node, volume);

  const Index least = leastBudget(backend, graph);
  ASSERT_GT(least, 0);
  Evaluator starved(backend, 1);
  EXPECT_THAT(amountNamedIn(refusalOf<OutOfMemory>([&] { readBox(starved, node, volume); })),
              ::testing::AllOf(::testing::Gt(0), ::testing::Le(least)));
  const Index slice_bytes = backend->pitchFor(kDeepShape.x * sizeof(std::uint16_t)) * kDeepShape.y;
  EXPECT_TRUE(!example.small_reach || least <= 48 * slice_bytes)
      << "It needs as much memory as " << least / slice_bytes << " slices";

  for (const Index budget : {least, least * 5 / 2}) {
    SCOPED_TRACE(concat("with a budget of ", budget, " bytes, where ", least, " is the least"));
    const auto watched = std::make_shared<WatchedBackend>(backend);
    Evaluator tight(watched, budget);
    const Volume actual = readBox(tight, node, volume);
    if (const std::vector<std::string> remarks = tight.takeRemarks(); remarks.empty()) {
      EXPECT_TRUE(identical(actual, expected));
    } else {
      // Only deconvolve has a say in its blocks. test_deconvolve.py holds it to its bound.
      EXPECT_EQ(node.title, "deconvolve");
      const std::string blocks = remarks.front().substr(remarks.front().find(" block="));
      const Graph named =
          graphOf(spottedStack(kDeepShape), example.steps + blocks.substr(0, blocks.find(' ', 1)));
      EXPECT_TRUE(identical(actual, readBox(roomy, *named.result(), volume)));
    }
    EXPECT_LE(watched->peakBytes(), budget);
    EXPECT_EQ(tight.memory().peak_bytes, watched->peakBytes());
  }
}

void computeEverything(Evaluator& evaluator, const Node& node) {
  const Shape& shape = node.info.shape;
  for (Index t = 0; t < shape.t; ++t) {
    for (Index c = 0; c < shape.c; ++c) evaluator.fetch(node, shape.volume(t, c));
  }
}

void editingRecomputesNothingBefore(const Example& example, const BackendPtr& backend) {
  const auto source = spottedStack({3, 2, 7, 12, 64});
  const std::string first = "math op=add value=1";
  const auto watched = std::make_shared<WatchedBackend>(backend);
  Evaluator evaluator(watched);
  const NodePtr before = graphOf(source, first).result();
  computeEverything(evaluator, *before);

  const std::string steps = concat(first, " | ", example.steps);
  const NodePtr result = graphOf(source, steps + " | math op=add value=2").result();
  evaluator.fetch(*result, lastVolume(*result));
  EXPECT_EQ(evaluator.effort(*before).slices, source->info().shape.planes());
  EXPECT_EQ(source->reads(), source->info().shape.planes());

  const NodePtr edited = graphOf(source, steps + " | math op=add value=3").result();
  Index kernels = 0;
  watched->before = [&](WatchedBackend::Call call) { kernels += call == WatchedBackend::Call::Run ? 1 : 0; };
  evaluator.fetch(*edited, lastVolume(*edited));
  EXPECT_EQ(kernels, 1) << "Only the step that was edited should run";
}

double toleranceFor(const Volume& expected) {
  if (!isFloat(expected.type())) return 1;
  Interval range{HUGE_VAL, -HUGE_VAL};
  forEachVoxel(expected.box(), [&](Index z, Index y, Index x) {
    const double value = expected.at(z, y, x);
    if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
  });
  return 1e-4 * (range.low < range.high ? range.high - range.low : std::abs(range.high));
}

/// The CPU's own cases show that the number of threads changes nothing.
void agreesWithOneCpuThread(const Example& example, const BackendPtr& backend) {
  const BackendPtr one_thread = cpu::makeBackend(1);
  onManyStacks(example, [&](const Node& node) {
    Evaluator reference(one_thread);
    Evaluator evaluator(backend);
    const Volume expected = readBox(reference, node, lastVolume(node));
    const Volume actual = readBox(evaluator, node, lastVolume(node));
    const bool exact = example.exact || backend->name() == "cpu";
    EXPECT_TRUE(exact ? sameVoxels(actual, expected) : closeVoxels(actual, expected, toleranceFor(expected)));
  });
}

using Property = void (*)(const Example&, const BackendPtr&);

class EveryOperation : public ::testing::Test {};

class PropertyCase : public EveryOperation {
 public:
  PropertyCase(Property property, const Operation& operation, bool on_gpu)
      : property_(property), operation_(operation), on_gpu_(on_gpu) {}

  void TestBody() override {
    BackendPtr backend;
    try {
      backend = on_gpu_ ? app::startGpu() : cpu::makeBackend(3);
    } catch (const DeviceError& error) {
      return skipWithoutGpu(error.what());
    }
    for (const Example& example : examplesOf(operation_, spottedStack(kUsualShape)->info())) {
      SCOPED_TRACE(example.steps + ", from tests/pipeline/examples.cpp");
      EXPECT_NO_THROW(property_(example, backend));
    }
  }

 private:
  Property property_;
  const Operation& operation_;
  bool on_gpu_;
};

bool registerProperty(std::string_view title, Property property) {
  for (const Operation& operation : operations()) {
    for (const bool on_gpu : {false, true}) {
      std::string name = concat(title, "/", operation.name, on_gpu ? "/cuda" : "/cpu");
      // A filter takes a hyphen to mean "but not".
      std::ranges::replace(name, '-', '_');
      ::testing::RegisterTest(
          "EveryOperation", name.c_str(), nullptr, nullptr, __FILE__, __LINE__,
          [=, &operation]() -> EveryOperation* { return new PropertyCase(property, operation, on_gpu); });
    }
  }
  return true;
}

[[maybe_unused]] const std::array kRegistered = {
    registerProperty("AnyBoxEqualsTheExport", anyBoxEqualsTheExport),
    registerProperty("ASmallBudgetEqualsALarge", aSmallBudgetEqualsALarge),
    registerProperty("EditingRecomputesNothingBefore", editingRecomputesNothingBefore),
    registerProperty("AgreesWithOneCpuThread", agreesWithOneCpuThread)};

/// Geometry may pick channels and change the size of a voxel, but loses neither.
void expectCalibrationOf(const StackInfo& input, const StackInfo& output, bool geometry) {
  const Calibration& calibration = output.calibration;
  EXPECT_TRUE(geometry || calibration == input.calibration);
  EXPECT_EQ(calibration.unit, input.calibration.unit);
  EXPECT_TRUE(output.shape.t == 1 || calibration.frame_interval_s > 0);
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_TRUE(output.shape.size()[axis] == 1 || calibration.spacing[axis] > 0) << "along axis " << axis;
  }
  for (Index c = 0; c < std::min(input.shape.c, output.shape.c); ++c) {
    const Channel channel = output.channel(c);
    const auto origin = std::ranges::find(input.channels, channel.name, &Channel::name);
    ASSERT_TRUE(origin != input.channels.end()) << "Channel " << c << " has lost its name";
    EXPECT_TRUE(geometry || origin - input.channels.begin() == c);
    EXPECT_TRUE(output.kind != StackKind::Intensity || channel.colours == origin->colours);
  }
}

TEST_F(EveryOperation, CalibrationAndChannelsTravel) {
  const auto source = spottedStack(kUsualShape);
  for (const Operation& operation : operations()) {
    for (const Example& example : examplesOf(operation, source->info())) {
      SCOPED_TRACE(example.steps + ", from tests/pipeline/examples.cpp");
      const Graph graph = graphOf(source, example.steps);
      ASSERT_NO_THROW(graph.result());
      expectCalibrationOf(graph.steps.back().input->info, graph.result()->info,
                          operation.group.starts_with("Geometry"));
    }
  }
}

TEST_F(EveryOperation, ItsArgumentsReadBackFromTheirOneSpelling) {
  const auto source = spottedStack(kUsualShape);
  for (const Operation& operation : operations()) {
    for (const Example& example : examplesOf(operation, source->info())) {
      const Step step = recipeOf(example.steps).steps.back();
      const Arguments arguments = operation.parse(step.arguments);
      const Step spelt_out = parseStep(formatStep({step.op, operation.format(arguments)}));
      EXPECT_TRUE(operation.parse(spelt_out.arguments).values == arguments.values) << example.steps;
    }
  }
}

}  // namespace
}  // namespace lamina::testing
