#pragma once

#include <set>
#include <tuple>

#include "pipeline/evaluator.h"

namespace lamina {

/// Goes through all volumes of a stack, in any order, with one progress that never goes back.
///
/// Some steps go over their input before they give a slice. The evaluator would do that silently within the
/// first slice, so here it is a pass of its own, with a share of the progress.
class Passes {
 public:
  /// All three must outlive this.
  Passes(Evaluator& evaluator, const Node& result, const Job& job);

  /// Makes the passes that come before a volume, and gives the job for the volume itself.
  Job prepare(Index t, Index c);

 private:
  struct Pass {
    const Node* node = nullptr;
    Index t = 0;
    Index c = 0;
    /// It brings the node's volume into the cache. Otherwise it gathers the node's summary.
    bool loads = false;
    /// How many volumes of the result it serves.
    Index volumes = 1;
  };
  using Place = std::tuple<NodeKey, Index, Index>;

  std::vector<Pass> passesBefore(Index t, Index c) const;
  /// `cropped` says that a later step leaves a part of the volume out.
  void collect(const Node& node, Index t, Index c, bool cropped, std::set<Place>& visited,
               std::vector<Pass>& passes) const;
  Pass summaryOf(const Node& node, Index t, Index c) const;
  bool fitsInCache(const Node& node, Index c) const;
  Job nextShare(Index volumes);

  Evaluator& evaluator_;
  const Node& result_;
  const Job& job_;
  std::set<Place> summarised_;
  /// In passes over one volume.
  Index done_ = 0;
  Index total_ = 0;
};

}  // namespace lamina
