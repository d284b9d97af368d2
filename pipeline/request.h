#pragma once

#include <limits>
#include <set>

#include "pipeline/bounded_map.h"
#include "pipeline/demand.h"
#include "pipeline/evaluator.h"
#include "pipeline/spill_shelf.h"

namespace lamina {

/// What an evaluator keeps from one request to the next.
struct Holdings {
  /// A node, then t, c and whatever else tells its entries apart.
  using Key = std::pair<NodeKey, std::array<Index, 5>>;
  static constexpr Index kHostBytes = Index{64} << 20;

  /// What requests leave to work that goes on beside them.
  struct Limits {
    Index set_aside_bytes = 0;
    Index piece_voxels = std::numeric_limits<Index>::max();
  };

  Holdings(std::shared_ptr<Backend> device, Index budget_bytes)
      : backend(std::move(device)), pool(*backend, budget_bytes, [this] { return slices.evict(); }) {}

  std::shared_ptr<Backend> backend;
  SlabPool pool;
  Limits limits;
  SliceCache slices;
  SpillShelf spills;
  std::set<std::string> remarks;
  /// Where the budget has had a say in what is cached: the least with which it would have had none.
  std::optional<Index> exact_budget_bytes;
  BoundedMap<Key, Histogram> histograms{kHostBytes};
  BoundedMap<Key, std::shared_ptr<const Summary>> summaries{kHostBytes};
  /// Kept apart, so that a table of a million rows does not push out the summaries that it was made from.
  BoundedMap<Key, std::shared_ptr<const Summary>> large_summaries{8 * kHostBytes};
  BoundedMap<NodeKey, Effort> efforts{kHostBytes / 16};
};

/// Throws std::logic_error if `box` is empty, or reaches outside the node's stack.
void checkInside(const Node& node, const Box& box);
/// The refusal that names a budget of at least `needed_bytes` for `node`.
OutOfMemory budgetTooSmall(Index needed_bytes, const Node& node);

/// One call on the evaluator. It walks backward through the graph for what is missing, and computes forward.
class Request {
 public:
  /// What a part of the request may use.
  struct Scope {
    Index room_bytes = 0;
    /// The outermost loop of several pieces reports progress, and those within it do not.
    Job job{};
    /// The step that the user is waiting for.
    std::string_view title{};
  };
  using BlockVisitor = std::function<void(const Block&)>;

  explicit Request(Holdings& holdings) : holdings_(holdings), demand_(holdings.pool) {}

  /// Opens the request. `least` gives the bytes that it needs at the least for a channel of `node`. Global
  /// steps spill if they must.
  /// Throws OutOfMemory, naming a budget that would do for every channel.
  Scope admit(const Node& node, Index c, const std::function<Index(Demand&, Index c)>& least, const Job& job);

  /// The room of `scope` is besides that for the box itself.
  Block fetch(const Node& node, const Box& box, const Scope& scope);
  void scan(const Node& node, const Box& box, const Scope& scope, const BlockVisitor& visit);
  Histogram histogram(const Node& node, const Box& box, int bins, const Scope& scope);
  std::shared_ptr<const Summary> summary(const Node& node, Index t, Index c, const Scope& scope);

  /// Calls `work`, and if memory runs out, once more after becomeFrugal().
  void persist(const std::function<void()>& work);

  /// Whether fetch() has nothing to compute.
  bool holds(const Node& node, const Box& box) const;
  Demand& demand() { return demand_; }

 private:
  class StepWorkspace;

  Block fetchExactly(const Node& node, const Box& box, const Scope& scope);
  Block borrow(const Node& node, const Box& box, const Scope& scope);
  Block fetchFromGrains(const Node& node, const Box& box, const Scope& scope);
  /// The volume of `box` in the scratch folder, if it is there or belongs there.
  std::optional<SpilledResult> spilled(const Node& node, const Box& box, const Scope& scope);
  /// A block that `read` fills slice by slice.
  Block loadPiece(const Node& node, const Box& box, const Scope& scope,
                  const std::function<void(const Box&, const PlaneView&)>& read);
  Block computePiece(const Node& node, const Box& box, const Scope& scope);
  std::shared_ptr<const Summary> keep(const Holdings::Key& key, Summary summary);
  /// Drops the cache, and works one slice at a time from here on, with global steps in the scratch folder.
  /// Memory can run out within the budget: cached slices may lie in larger slabs than the request counted on,
  /// and other programs share the device.
  void becomeFrugal();
  /// Calls `work` on `box`, as many slices at a time as `bytes` says fit.
  void inPieces(const Box& box, const Scope& scope, const std::function<Index(const Box&)>& bytes,
                const std::function<void(const Box&, const Scope&)>& work);
  /// Runs `work` to its end on the back end, and puts its time down to `node`, less that of other nodes
  /// within it.
  Effort& charge(const Node& node, const std::function<void()>& work);

  Holdings& holdings_;
  Demand demand_;
  /// As it was admitted. A plan reports to this, however deep in loops it runs.
  Job job_;
  /// With Thrift::All: the least budget that would have done without.
  Index exact_bytes_ = 0;
  double charged_seconds_ = 0;
  bool frugal_ = false;
};

}  // namespace lamina
