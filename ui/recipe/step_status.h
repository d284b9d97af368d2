#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/stack_info.h"
#include "ops/trail.h"

namespace lamina {
struct Histogram;
}  // namespace lamina

namespace lamina::ui {

/// What is known of one step on the open stack.
struct StepStatus {
  /// What the step works on and what it gives. Missing where that cannot be made.
  std::optional<StackInfo> input{};
  std::optional<StackInfo> result{};
  /// Of the input, for a step that points at voxels. Missing until it is known for the steps before as they
  /// are.
  std::optional<Trail> trail{};
  /// The least and the greatest value of the input, for the sliders of grey levels.
  std::optional<Interval> input_range{};
  /// Of the input's active channel. Null until some of it has been counted.
  std::shared_ptr<const Histogram> input_histogram{};
  /// Why the step itself cannot run. Empty if it can.
  std::string failure{};
  std::vector<std::string> notes{};
  /// From its summary, such as {"threshold", 108}.
  std::vector<std::pair<std::string, double>> values{};
  /// It has one of the next three, or is going to.
  bool counts = false;
  /// In the volume on show. The foreground is a share of its voxels, from 0 to 1.
  std::optional<double> objects{};
  std::optional<double> spots{};
  std::optional<double> foreground{};
  /// The foreground is a share of voxels of which some were omitted, so it is no porosity.
  bool after_omission = false;
  /// What it has found is of an earlier recipe, until the new one is known.
  bool outdated = false;
  bool has_table = false;
  /// What it last took to compute.
  std::optional<double> seconds{};
  /// From 0 to 1, while it runs. Its row shows this only once it has lasted a moment.
  std::optional<double> progress{};
  /// The user stopped it, so its row offers to run it again.
  bool cancelled = false;

  bool operator==(const StepStatus&) const = default;
};

struct RecipeStatus {
  /// The name of the file, for people.
  std::string source_name{};
  /// Missing while no stack is open.
  std::optional<StackInfo> source{};
  /// One for each step of the recipe.
  std::vector<StepStatus> steps{};
  /// As Viewer::showsValuesAsLabels().
  bool values_are_labels = false;

  bool operator==(const RecipeStatus&) const = default;
};

}  // namespace lamina::ui
