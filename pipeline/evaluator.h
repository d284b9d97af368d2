#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "ops/slab_pool.h"
#include "pipeline/graph.h"

namespace lamina {

struct Holdings;

/// The work that a node has cost an evaluator so far, without that of its inputs.
struct Effort {
  Index slices = 0;
  Index summaries = 0;
  double seconds = 0;
};

/// Computes boxes of nodes on one back end, within a memory budget, and caches what it has room for.
/// A global step that does not fit works in the scratch folder. Preview, export and the command line all come
/// here. One thread at a time uses it.
///
/// Whatever computes throws Cancelled when its job is stopped, OutOfMemory (naming a budget that would do)
/// when the least piece of the work does not fit, and DeviceError or Error from the back end and the source.
/// After any of them but DeviceError the evaluator is as good as before.
class Evaluator {
 public:
  explicit Evaluator(std::shared_ptr<Backend> backend, std::optional<Index> budget_bytes = {});
  ~Evaluator();
  Evaluator(const Evaluator&) = delete;
  Evaluator& operator=(const Evaluator&) = delete;

  Backend& backend() const;
  MemoryUse memory() const;
  /// Drops the least recently used slices that are over the new budget, and gives their memory back. Drops
  /// everything if a result that the old budget had a say in can now be had exactly.
  void setBudget(Index budget_bytes);

  /// The finished voxels of `box`. The block has just those slices, and may have more rows and columns.
  Block fetch(const Node& node, const Box& box, const Job& job = {});
  /// Shows `visit` the blocks of `box` in order of z, as many slices at a time as the budget allows.
  void scan(const Node& node, const Box& box, const std::function<void(const Block&)>& visit,
            const Job& job = {});
  /// Shows `visit` exactly `box`, slice by slice, in host memory.
  void read(const Node& node, const Box& box, const PlaneVisitor& visit, const Job& job = {});
  /// The histogram of whole slices of a volume. `bins` is for types that are not counted per value.
  Histogram histogram(const Node& node, Index t, Index c, Range z, int bins, const Job& job = {});
  /// The summary that covers a volume of the node, or null if it has none.
  std::shared_ptr<const Summary> summary(const Node& node, Index t, Index c, const Job& job = {});

  /// Whether fetch() would find all of `box` in the cache.
  bool holds(const Node& node, const Box& box) const;
  /// Counts what is cached of whole slices as used just now.
  void touch(const Node& node, const Box& slices);
  Effort effort(const Node& node) const;
  /// For the user: where the budget has had a say in a result, since the last call.
  std::vector<std::string> takeRemarks();
  /// Drops what is cached of one node. Its memory stays in the pool.
  void forget(const Node& node);
  /// Likewise of one box that was fetched.
  void forget(const Node& node, const Box& box);
  /// Says that the node's slices cost far more than their size. Those of the last few such nodes are evicted
  /// after all others, while they have less than half of the budget.
  void favour(const Node& node);
  /// Drops everything, and gives the memory back.
  void clear();

 private:
  friend class OverlappedSave;

  std::unique_ptr<Holdings> holdings_;
};

}  // namespace lamina
