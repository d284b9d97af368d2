#pragma once

#include <filesystem>

#include "io/save.h"
#include "pipeline/evaluator.h"

namespace lamina {

/// Computes all of `node` and saves it, as io::save does. Progress covers the whole stack.
void exportStack(Evaluator& evaluator, const Node& node, const std::filesystem::path& path,
                 const io::SaveOptions& options, const Job& job = {});

}  // namespace lamina
