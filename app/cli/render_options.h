#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/stack_info.h"

namespace lamina::figure {
struct Figure;
}

namespace lamina::cli {

/// An option of `render` that says something about the figure.
struct FigureOption {
  std::string name;
  /// Empty for a flag.
  std::string placeholder;
  std::string group;
  std::string help;
  /// Throws UsageError. `info` is that of the stack whose channels are shaded.
  void (*apply)(std::string_view value, figure::Figure& figure, const StackInfo& info);
};

/// In the order in which they are applied.
const std::vector<FigureOption>& figureOptions();

/// Applies those that are given. Throws UsageError, naming the option.
void applyFigureOptions(const std::map<std::string, std::string>& given, figure::Figure& figure,
                        const StackInfo& info);

}  // namespace lamina::cli
