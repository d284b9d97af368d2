#pragma once

#include <list>

#include "ops/spill.h"
#include "pipeline/graph.h"

namespace lamina {

/// A volume that a global step has made in the scratch folder.
struct SpilledResult {
  NodeKey node{};
  Index t = 0;
  Index c = 0;
  std::shared_ptr<const Spill> voxels{};
  /// What the step noted, if anything.
  std::shared_ptr<const Summary> summary{};
};

/// Keeps the results in the scratch folder that were used last.
class SpillShelf {
 public:
  /// It counts as used.
  std::optional<SpilledResult> find(const Node& node, Index t, Index c);
  void add(SpilledResult result) { results_.push_back(std::move(result)); }
  /// Before another is made: drops the oldest while they are many, or take more of the disk than is left.
  void makeRoom();
  void forget(const NodeKey& node);
  void clear() { results_.clear(); }

 private:
  /// Least recently used first.
  std::list<SpilledResult> results_;
};

}  // namespace lamina
