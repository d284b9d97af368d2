#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "pipeline/evaluator.h"
#include "tests/support/memory_source.h"

// Graphs over stacks in memory.
namespace lamina::testing {

io::Dataset datasetOf(std::shared_ptr<const io::Source> source, const std::string& identity);

/// Calibrated, with named and coloured channels: noisy spots that drift with time.
std::shared_ptr<MemorySource> spottedStack(const Shape& shape, SampleType type = SampleType::UInt16);

/// "median | threshold", or "" for no step.
Recipe recipeOf(std::string_view steps);
/// A side file is one of exampleFile().
Graph graphOf(const std::shared_ptr<const io::Source>& source, std::string_view steps);

/// By the way that an export takes.
Volume readBox(Evaluator& evaluator, const Node& node, const Box& box, const Job& job = {});
/// By the way that a preview takes.
Volume fetchBox(Evaluator& evaluator, const Node& node, const Box& box, const Job& job = {});
/// The last channel at the last time point.
Box lastVolume(const Node& node);

/// The amount that is named when a budget of one byte is refused for all of the graph.
Index leastBudget(const std::shared_ptr<Backend>& backend, const Graph& graph);
/// The amount that a refusal names, or 0.
Index amountNamedIn(std::string_view message);

}  // namespace lamina::testing
