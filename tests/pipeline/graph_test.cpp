#include <gmock/gmock.h>

#include <set>

#include "cpu/backend.h"
#include "tests/pipeline/graphs.h"
#include "tests/support/refusal.h"

namespace lamina::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Graph smallGraphOf(std::string_view steps, SampleType type = SampleType::UInt16) {
  return graphOf(spottedStack({1, 3, 2, 3, 4}, type), steps);
}

NodeKey keyOf(std::string_view steps) {
  return smallGraphOf(steps).result()->key;
}

TEST(Graph, SpellingAndNamesAreNoPartOfAKey) {
  EXPECT_EQ(keyOf("gaussian"), keyOf("GAUSSIAN sigma=2.0,2,2 as=blur channels=2,1,0"));
  EXPECT_EQ(keyOf("median as=a | math with=a"), keyOf("median as=b | project enabled=false | math with=b"));
  EXPECT_EQ(keyOf("median | gaussian from=source"), keyOf("gaussian"));
}

TEST(Graph, AllThatChangesVoxelsChangesTheKey) {
  std::set<NodeKey> keys;
  for (const char* steps :
       {"", "median", "median radius=2", "median shape=ball", "median channels=0", "median channels=0,1",
        "median | median", "math value=1", "math value=1.0000001", "math op=subtract value=1",
        "math with=source", "math with=source:0", "math with=source:1", "math with=file:dark",
        "math with=file:flat", "median as=a | math with=source", "median as=a | math from=source with=a"}) {
    EXPECT_TRUE(keys.insert(keyOf(steps)).second) << steps;
  }
  io::Dataset dataset = datasetOf(spottedStack({}), "one");
  dataset.series.push_back(dataset.series.front());
  EXPECT_NE(sourceNode(dataset, 0)->key, sourceNode(dataset, 1)->key);
  EXPECT_NE(sourceNode(dataset)->key, sourceNode(datasetOf(spottedStack({}), "another"))->key);
  EXPECT_THROW(sourceNode(dataset, 2), UsageError);
}

TEST(Graph, AFailureStopsOnlyTheStepsThatNeedItsResult) {
  const Graph graph =
      smallGraphOf("median channels=3 as=bad | gaussian | project from=source | math with=bad");
  EXPECT_TRUE(graph.steps[0].failure && !graph.steps[0].result);
  EXPECT_TRUE(!graph.steps[1].failure && !graph.steps[1].result);
  EXPECT_TRUE(!graph.steps[2].failure && graph.steps[2].result);
  EXPECT_TRUE(graph.steps[3].failure && !graph.steps[3].result);
  EXPECT_THAT(refusalOf([&] { graph.result(); }), HasSubstr("Step 1 (median): There is no channel 3"));
}

TEST(Graph, OtherTypesAreConvertedWithANote) {
  for (const SampleType type : kSampleTypes) {
    const BoundStep step = smallGraphOf("median", type).steps[0];
    const SampleType converted = type == SampleType::Int8 ? SampleType::Int16 : SampleType::Float32;
    EXPECT_EQ(step.result->info.type, isKernelType(type) ? type : converted);
    EXPECT_EQ(step.notes.size(), isKernelType(type) ? 0 : 1) << nameOf(type);
  }
}

TEST(Graph, WhatASideFileWarnsOfIsTold) {
  const auto open = [](const std::string& path) {
    io::Dataset dataset = datasetOf(spottedStack({}), path);
    dataset.series.push_back(dataset.series.front());
    dataset.warnings = {"Slice 3 is missing."};
    return dataset;
  };
  const Graph graph = bindRecipe(recipeOf("math with=file:dark"), sourceNode(open("stack")), open);
  EXPECT_THAT(graph.steps[0].notes, ElementsAre("Slice 3 is missing.", HasSubstr("dark has 2 series")));
}

TEST(Graph, ChannelsThatAreLeftAloneKeepTheirContrast) {
  const Channel channel{.display_range = Interval{10, 20}};
  const auto source =
      std::make_shared<MemorySource>(StackInfo{.shape = {.c = 2}, .channels = {channel, channel}}, 1);
  const StackInfo info = graphOf(source, "math op=invert channels=1").result()->info;
  EXPECT_EQ(info.channels, (std::vector{channel, Channel{}}));
}

TEST(Graph, ARescaleComesBeforeTheFirstStep) {
  const auto realValueOf = [](double stored, Rescale rescale, SampleType expected_type) {
    const StackInfo info{.type = SampleType::UInt16, .rescale = rescale};
    const std::vector volumes = {Volume::constant(boxOf({1, 1, 1}), info.type, stored)};
    const NodePtr node = graphOf(std::make_shared<MemorySource>(info, volumes), "").result();
    EXPECT_EQ(node->info.type, expected_type);
    EXPECT_FALSE(node->info.rescale);
    Evaluator evaluator(cpu::makeBackend(1));
    return readBox(evaluator, *node, lastVolume(*node)).at(0, 0, 0);
  };
  EXPECT_EQ(realValueOf(31768, {1, -32768}, SampleType::Int16), -1000);
  EXPECT_EQ(realValueOf(65535, {1, -1024}, SampleType::Float32), 64511);
  EXPECT_EQ(realValueOf(3, {0.5, 0}, SampleType::Float32), 1.5);
}

}  // namespace
}  // namespace lamina::testing
