#pragma once

#include <list>
#include <map>

#include "pipeline/graph.h"

namespace lamina {

/// The slices of one volume of a node, cut to certain rows and columns.
struct SheafKey {
  NodeKey node{};
  /// t, c, and the ends of y and x.
  std::array<Index, 6> place{};

  /// The z range of `box` plays no part.
  SheafKey(const Node& of, const Box& box)
      : node(of.key), place{box.t, box.c, box.y.begin, box.y.end, box.x.begin, box.x.end} {}
  auto operator<=>(const SheafKey&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
};

/// Knows which slices are on the back end. It holds whole slabs, and gives up the least recently used first.
class SliceCache {
 public:
  /// Some slices in a row that are all cached, or all missing.
  struct Stretch {
    Range z{};
    std::optional<Block> block{};
  };

  /// The stretches that make up `z`, in order. The cached ones count as used.
  std::vector<Stretch> take(const SheafKey& key, Range z);
  bool holds(const SheafKey& key, Range z) const;
  /// None of its slices is cached yet.
  void add(const SheafKey& key, const Block& block);

  /// Spares the slabs of the last few such nodes, up to `bytes` in all, while there are others to evict.
  void favour(const NodeKey& node, Index bytes);
  /// Drops one slab that nothing else has leased, if there is one.
  bool evict();
  void forget(const NodeKey& node);
  /// Drops the slabs that end within `z`.
  void forget(const SheafKey& key, Range z);
  void clear();

 private:
  using Address = std::pair<SheafKey, Index>;
  struct Entry {
    Address address;
    Block slab;
  };
  using Entries = std::list<Entry>;

  /// Least recently used first.
  Entries entries_;
  /// By the sheaf and the last slice.
  std::map<Address, Entries::iterator> index_;
  /// The newest last.
  std::vector<NodeKey> favoured_;
  Index favoured_bytes_ = 0;
};

}  // namespace lamina
