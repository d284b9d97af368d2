#pragma once

#include <functional>
#include <memory>

#include "ops/backend.h"

namespace lamina {

struct MemoryUse {
  Index budget_bytes = 0;
  /// Held by blocks, cached or not.
  Index leased_bytes = 0;
  /// Leased, or kept for reuse.
  Index allocated_bytes = 0;
  /// The most that was ever allocated at once.
  Index peak_bytes = 0;
};

/// Hands out a back end's memory as blocks, within a budget. A slab whose last lease ends, on whichever
/// thread, is kept for reuse, and is freed only to make room. Blocks may outlive the pool.
class SlabPool {
 public:
  /// `reclaim` is asked to give up a lease when the budget is spent, and says whether it had one.
  SlabPool(Backend& backend, Index budget_bytes, std::function<bool()> reclaim = {});

  /// A block of undefined voxels, many slices to a slab. Throws OutOfMemory.
  Block allocate(const BlockShape& shape);
  /// What such a block counts against the budget.
  Index bytesFor(const BlockShape& shape) const;
  /// From now on a slab holds no more than this, unless one slice does. One leased slice keeps its whole
  /// slab, so tight work needs small slabs.
  void limitSlabs(Index bytes);
  /// Reclaims and frees what is over the new budget, as far as it can.
  void setBudget(Index budget_bytes);
  /// Frees the slabs that are kept for reuse.
  void trim();
  MemoryUse use() const;

 private:
  struct Shelf;
  std::shared_ptr<Slab> lease(Index row_bytes, Index rows);
  /// Reclaims or frees one slab, and says whether there was any.
  bool makeRoom();

  Backend& backend_;
  std::function<bool()> reclaim_;
  std::shared_ptr<Shelf> shelf_;
  Index slab_bytes_ = 0;
};

}  // namespace lamina
