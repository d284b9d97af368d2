#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "io/dataset.h"
#include "pipeline/recipe.h"
#include "pipeline/views/patch.h"
#include "pipeline/views/sight.h"

namespace lamina::preview {

/// A slice of a stack.
struct Position {
  Index t = 0;
  Index c = 0;
  Index z = 0;

  /// The nearest position that `shape` has.
  Position within(const Shape& shape) const;
  bool operator==(const Position&) const = default;
};

/// A part of a slice.
struct Region {
  Range y{};
  Range x{};

  bool operator==(const Region&) const = default;
};

/// What somebody wants to see. They cannot know the shape of a result beforehand, so what lies outside it is
/// moved inside.
struct Request {
  std::shared_ptr<const io::Dataset> dataset{};
  Index series = 0;
  Recipe recipe{};
  /// The step whose result is wanted. Without one, the source.
  std::optional<std::size_t> step{};
  /// Also the input of that step.
  bool with_before = false;
  Position position{};
  /// Besides position.c, every channel that is not hidden. Those go by StackInfo::originOf, here and below.
  bool composite = false;
  std::set<Index> hidden_channels{};
  /// For slices that are huge. Of one that no window is meant for, all is shown coarsely.
  std::vector<views::Window> windows{};
  views::Cut cut{};
  /// For the channels whose colours the user has chosen: whether their values are labels, which must not mix.
  std::map<Index, bool> shown_as_labels{};
  /// When this changes, the files that steps name are opened again.
  Index reruns = 0;

  /// One slice for each wanted channel of a stack.
  std::vector<Box> boxesIn(const StackInfo& stack) const;
  /// Whether the two agree on the source and on the first `steps` steps.
  bool sharesSteps(const Request& other, std::size_t steps) const;
  bool operator==(const Request&) const = default;
};

}  // namespace lamina::preview
