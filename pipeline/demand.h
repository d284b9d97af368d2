#pragma once

#include <map>

#include "ops/slab_pool.h"
#include "pipeline/slice_cache.h"

namespace lamina {

/// `box`, widened to the columns that a block of `node` must have.
Box alignColumns(const Node& node, Box box);

/// Which global steps work in the scratch folder, where that takes less memory than their grains do.
enum class Thrift : std::uint8_t { None, Exact, All };

/// Works out from the plans' declarations how much memory a request takes if nothing is cached, so that work
/// can be cut to fit before any is done.
class Demand {
 public:
  explicit Demand(const SlabPool& pool, Thrift thrift = Thrift::None) : pool_(&pool), thrift_(thrift) {}

  Thrift thrift() const { return thrift_; }
  /// Whether that channel of a node is made in the scratch folder.
  bool spills(const Node& node, Index c) const;

  /// The bytes of the box itself.
  Index toHold(const Node& node, const Box& box) const;
  /// The bytes of the inputs and the scratch that a piece holds while it is computed.
  Index heldFor(const Node& node, const Needs& needs) const;
  /// The bytes, besides the box itself, that it takes to compute it in one piece, with all that lies upstream
  /// cut into single slices.
  Index toCompute(const Node& node, const Box& box);
  /// The same, if this box is cut into single slices too.
  Index leastToCompute(const Node& node, const Box& box);
  /// The least bytes that it takes to go through the box.
  Index leastToScan(const Node& node, const Box& box);
  Index leastToSummarize(const Node& node);

  /// How many different blocks the answers so far have counted on.
  Index blocksSeen() const { return std::ssize(least_); }

 private:
  /// A plan may scan one input while it is shown another, so a slice of each is held at once.
  Index leastToScanTogether(const Node& node, const std::vector<InputBox>& boxes);

  /// With `scratch` held.
  Index leastToScanInputs(const Node& node, const std::vector<BlockShape>& scratch);

  const SlabPool* pool_;
  Thrift thrift_;
  mutable std::map<NodeKey, bool> spills_;
  std::map<SheafKey, Index> least_;
};

/// The least that `bytes` comes to, with or without spilling.
Index leastByAnyThrift(const SlabPool& pool, const std::function<Index(Demand&)>& bytes);

}  // namespace lamina
