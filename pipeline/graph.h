#pragma once

#include <array>
#include <exception>
#include <memory>
#include <string>
#include <vector>

#include "io/dataset.h"
#include "ops/plan.h"
#include "pipeline/recipe.h"

namespace lamina {

/// A digest of all that a stack's voxels depend on: the arguments of its step, and the keys of that step's
/// inputs, back to the identity of the files.
using NodeKey = std::array<std::uint64_t, 2>;

/// A stack that can be asked for: a source, or a plan with its inputs. It is immutable and holds no voxels.
struct Node {
  NodeKey key{};
  /// For progress and messages: the operation's name, or "read".
  std::string title{};
  StackInfo info{};
  std::shared_ptr<const io::Source> source{};
  std::shared_ptr<const Plan> plan{};
  std::vector<std::shared_ptr<const Node>> inputs{};
  /// The channels that the plan applies to, or none for all. The others are those of the first input.
  std::vector<Index> channels{};
  /// Of a source, for people and for recipes: that of its file, with "#" and the series if there are several.
  std::string name{};
  /// Where a step has moved a mask or labels: their grey image, moved in the same way. Likewise the one with
  /// as many channels. See greyImageOf.
  std::shared_ptr<const Node> grey{};
  std::shared_ptr<const Node> grey_of_same_channels{};

  bool appliesTo(Index channel) const;
  /// Where a slice is an input's slice unchanged: see Plan::borrow.
  std::optional<InputBox> borrow(const Box& slice) const;
  /// Where a slice is computed only along with others: all of those, as a box. See Plan::grainOf.
  std::optional<Box> grainOf(const Box& slice) const;
};
using NodePtr = std::shared_ptr<const Node>;

/// The grey image that a mask or labels were made from: the earliest on their grid, which is the source or
/// the last geometry step, moved as they have been since. Null if there is none. With `same_channels`, it has
/// as many channels as they do.
NodePtr greyImageOf(const NodePtr& node, bool same_channels = false);

/// A step of a recipe, fitted to a stack.
struct BoundStep {
  /// What the step works on. Null if that has failed.
  NodePtr input{};
  /// The stack after the step. Null if the step cannot run, or if its input cannot be made.
  NodePtr result{};
  /// Why the step itself cannot run: an Error.
  std::exception_ptr failure{};
  /// For the user, such as that the input was converted to another type.
  std::vector<std::string> notes{};
};

/// A recipe fitted to a stack.
struct Graph {
  NodePtr source{};
  /// One for each step of the recipe.
  std::vector<BoundStep> steps{};

  /// The stack after the last step. Throws the first failure, if there is one.
  NodePtr result() const;
};

/// A series as the first step sees it: with any rescale applied. Throws UsageError if there is no such
/// series.
NodePtr sourceNode(const io::Dataset& dataset, Index series = 0);

/// Opens a file that a step names. The path is in UTF-8.
using SideFileOpener = std::function<io::Dataset(const std::string& path)>;
io::Dataset openSideFile(const std::string& path);

/// Computes nothing, but opens the files that steps name. A step that cannot run is recorded, not thrown.
Graph bindRecipe(const Recipe& recipe, const NodePtr& source, const SideFileOpener& open = openSideFile);

}  // namespace lamina
