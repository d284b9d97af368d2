#pragma once

#include <filesystem>

#include "figure/layout.h"
#include "pipeline/evaluator.h"

namespace lamina::figure {

bool namesMp4(const std::filesystem::path& path);

/// The files that a figure named `path` is saved as: that one, or for a movie that is not to be MP4 or cannot
/// be, a numbered PNG for each frame. Throws UsageError if the name does not suit the figure.
std::vector<std::filesystem::path> filesOf(const Figure& figure, const Layout& layout,
                                           const std::filesystem::path& path);

/// Draws a figure of `node` and saves it as filesOf() says. The files get their names together, when all are
/// written. Gives what the user should be warned of, and throws as Renderer does.
std::vector<std::string> saveFigure(Evaluator& evaluator, const NodePtr& node, const Figure& figure,
                                    const std::filesystem::path& path, bool overwrite, const Job& job = {});

}  // namespace lamina::figure
