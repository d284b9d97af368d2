#include "ops/slab_pool.h"

#include <map>
#include <mutex>

#include "core/text.h"

namespace lamina {

/// The part of a pool that its leases share.
struct SlabPool::Shelf {
  /// Row bytes and rows.
  using Layout = std::pair<Index, Index>;

  std::mutex mutex;
  std::multimap<Layout, std::unique_ptr<Slab>> idle;
  MemoryUse use;

  static Index bytesOf(const Slab& slab, Layout layout) { return slab.pitchBytes() * layout.second; }

  std::unique_ptr<Slab> take(Layout layout) {
    const std::lock_guard lock(mutex);
    auto found = idle.extract(layout);
    if (!found) return nullptr;
    use.leased_bytes += bytesOf(*found.mapped(), layout);
    return std::move(found.mapped());
  }

  void addLeased(Index bytes) {
    const std::lock_guard lock(mutex);
    use.leased_bytes += bytes;
    use.allocated_bytes += bytes;
    use.peak_bytes = std::max(use.peak_bytes, use.allocated_bytes);
  }

  void giveBack(Layout layout, std::unique_ptr<Slab> slab) {
    const std::lock_guard lock(mutex);
    use.leased_bytes -= bytesOf(*slab, layout);
    idle.emplace(layout, std::move(slab));
  }

  /// Freeing can wait for the device, so it is done outside the lock.
  bool freeOne() {
    std::unique_lock lock(mutex);
    if (idle.empty()) return false;
    const auto largest = idle.extract(std::prev(idle.end()));
    use.allocated_bytes -= bytesOf(*largest.mapped(), largest.key());
    lock.unlock();
    return true;
  }
};

SlabPool::SlabPool(Backend& backend, Index budget_bytes, std::function<bool()> reclaim)
    : backend_(backend), reclaim_(std::move(reclaim)), shelf_(std::make_shared<Shelf>()) {
  shelf_->use.budget_bytes = budget_bytes;
  limitSlabs(budget_bytes);
}

void SlabPool::limitSlabs(Index bytes) {
  // Large enough that allocating costs little, and small enough to give back when memory is short.
  constexpr Index kLargestSlabBytes = Index{64} << 20;
  slab_bytes_ = std::min({bytes, kLargestSlabBytes, use().budget_bytes / 16});
}

Index SlabPool::bytesFor(const BlockShape& shape) const {
  return backend_.pitchFor(shape.rowBytes()) * shape.box.y.size() * shape.box.z.size();
}

Block SlabPool::allocate(const BlockShape& shape) {
  if (shape.box.x.begin % kColumnAlignment != 0)
    throw std::logic_error("A block must begin at an aligned column");
  const Index height = shape.box.y.size();
  Block block{shape.box, shape.type, backend_.pitchFor(shape.rowBytes())};
  const Index slices_per_slab = std::max<Index>(1, slab_bytes_ / (block.pitch_bytes * height));
  for (Index left = shape.box.z.size(); left > 0; left -= slices_per_slab) {
    const Index slices = std::min(left, slices_per_slab);
    const std::shared_ptr<Slab> slab = lease(shape.rowBytes(), slices * height);
    if (slab->pitchBytes() != block.pitch_bytes)
      throw DeviceError("The device gave rows an unexpected pitch.");
    for (Index z = 0; z < slices; ++z) {
      block.slices.push_back(slab->data() + z * height * block.pitch_bytes);
      block.leases.push_back(slab);
    }
  }
  return block;
}

std::shared_ptr<Slab> SlabPool::lease(Index row_bytes, Index rows) {
  const Shelf::Layout layout{row_bytes, rows};
  const Index bytes = backend_.pitchFor(row_bytes) * rows;

  std::unique_ptr<Slab> slab;
  while (!(slab = shelf_->take(layout))) {
    if (const MemoryUse now = use(); now.allocated_bytes + bytes > now.budget_bytes) {
      if (makeRoom()) continue;
      throw OutOfMemory(concat("The memory budget of ", formatBytes(now.budget_bytes),
                               " is spent: ", formatBytes(now.leased_bytes), " is in use, and ",
                               formatBytes(bytes), " more is needed. Raise it with --memory."));
    }
    try {
      slab = backend_.allocate(row_bytes, rows);
      shelf_->addLeased(Shelf::bytesOf(*slab, layout));
      break;
    } catch (const OutOfMemory&) {
      // Another program has taken memory that the budget counted on.
      if (!makeRoom()) throw;
    }
  }
  return {slab.release(), [shelf = std::weak_ptr(shelf_), layout](Slab* returned) {
            std::unique_ptr<Slab> owned(returned);
            if (const std::shared_ptr<Shelf> open = shelf.lock()) open->giveBack(layout, std::move(owned));
          }};
}

bool SlabPool::makeRoom() {
  // A few idle slabs are the next piece's scratch, and a reclaimed one often has the layout that is wanted.
  // So steady work allocates nothing.
  const MemoryUse now = use();
  const bool many_idle = now.allocated_bytes - now.leased_bytes > now.budget_bytes / 4;
  return (!many_idle && reclaim_ && reclaim_()) || shelf_->freeOne();
}

void SlabPool::setBudget(Index budget_bytes) {
  {
    const std::lock_guard lock(shelf_->mutex);
    shelf_->use.budget_bytes = budget_bytes;
  }
  limitSlabs(budget_bytes);
  while (use().allocated_bytes > budget_bytes && (shelf_->freeOne() || (reclaim_ && reclaim_()))) {
  }
}

void SlabPool::trim() {
  while (shelf_->freeOne()) {
  }
}

MemoryUse SlabPool::use() const {
  const std::lock_guard lock(shelf_->mutex);
  return shelf_->use;
}

}  // namespace lamina
