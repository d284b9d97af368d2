#pragma once

#include "pipeline/graph.h"

namespace lamina::cluster {

/// Where a recipe's result may be cut into blocks, each of which is computed without the work of the others.
/// A block is a run of whole planes, which are counted in the order t, c, z. It follows from what the plans
/// declare.
class Splitting {
 public:
  /// Throws UsageError, naming the step and the way out, if a step ties all of the result together.
  Splitting(const Recipe& recipe, const Graph& graph);

  /// The first plane from `plane` on at which a block may begin, or the count of all planes.
  Index nextCut(Index plane) const;
  /// For the user: the step for which blocks are whole volumes or time points. Empty if there is none.
  const std::string& note() const { return note_; }

 private:
  Shape shape_;
  /// Blocks begin at its multiples.
  Index unit_planes_ = 1;
  /// The last node that makes runs of the result's slices together, if any does.
  NodePtr grained_;
  std::string note_;
};

}  // namespace lamina::cluster
