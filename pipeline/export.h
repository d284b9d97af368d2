#pragma once

#include <filesystem>

#include "io/save.h"
#include "pipeline/evaluator.h"

namespace lamina {

/// The budget with which to compute all of a graph's result and summaries once: `wanted_bytes`, or else as
/// much of the back end's default as is of use. Throws OutOfMemory, naming a budget that would do.
Index budgetForExport(Backend& backend, const Graph& graph, std::optional<Index> wanted_bytes);

/// Computes all of `node`, and keeps only what the evaluator caches. Progress covers the whole stack.
void computeStack(Evaluator& evaluator, const Node& node, const Job& job = {});

/// Computes all of `node` and saves it, as io::save does. Progress covers the whole stack.
///
/// `last_work` is called before the file gets its name, and leaves none if it throws. Whatever else is to be
/// computed belongs there, since the file may replace one that `node` is read from.
void exportStack(Evaluator& evaluator, const Node& node, const std::filesystem::path& path,
                 const io::SaveOptions& options, const Job& job = {},
                 const std::function<void()>& last_work = {});

}  // namespace lamina
