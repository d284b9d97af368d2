#pragma once

#include <algorithm>
#include <bit>
#include <vector>

#include "core/host_device.h"
#include "ops/kernels/flat_array.h"
#include "ops/kernels/ordered_bits.h"

// What kernels gather for each object, or each pair of objects. It is all integers, so the order in which
// voxels are met changes nothing.
namespace lamina {

/// Where nothing has been gathered, all are 0.
template <int kTotalCount, int kMaximumCount>
struct Sums {
  static constexpr int kTotals = kTotalCount;
  static constexpr int kMaxima = kMaximumCount;

  std::uint64_t totals[kTotals];
  std::uint32_t maxima[kMaxima];

  LAMINA_HD void raise(int index, std::uint32_t value) {
    if (value > maxima[index]) maxima[index] = value;
  }
  LAMINA_HD void add(const Sums& other) {
    for (int i = 0; i < kTotals; ++i) totals[i] += other.totals[i];
    for (int i = 0; i < kMaxima; ++i) raise(i, other.maxima[i]);
  }
};

template <class Gathered>
struct Keyed {
  /// Never 0.
  std::uint64_t key;
  Gathered sums;
};

struct KeyPlace {
  std::uint64_t key;
  std::size_t place;
};

void sortByKey(std::vector<KeyPlace>& places);

/// A kernel gathers no more voxels than this into one entry, so that totals of 31-bit values cannot wrap.
inline constexpr Index kMostVoxelsInEntry = Index{1} << 32;

/// Labels are numbered as they are met, so the pieces of a volume give rising keys, and repeats of earlier
/// ones. Those are joined in place, which spares the sort and its fresh memory. Says whether all were of that
/// kind.
template <class Gathered, class MayJoin>
bool joinRepeats(std::vector<Keyed<Gathered>>& entries, const MayJoin& may_join) {
  const auto out_of_order = [](const auto& one, const auto& next) { return one.key >= next.key; };
  auto last = std::adjacent_find(entries.begin(), entries.end(), out_of_order);
  if (last == entries.end()) return true;
  auto next = last + 1;
  for (; next != entries.end(); ++next) {
    if (next->key > last->key) {
      *++last = *next;
      continue;
    }
    const auto first = std::ranges::lower_bound(entries.begin(), last, next->key, {}, &Keyed<Gathered>::key);
    if (first->key != next->key || !may_join(first->sums, next->sums)) break;
    first->sums.add(next->sums);
  }
  const bool all = next == entries.end();
  entries.erase(last + 1, next);
  return all;
}

/// A kernel may find a key more than once. This puts the entries in order, and leaves one for each key, or
/// more where `may_join(sums, more)` keeps them apart.
template <class Gathered, class MayJoin>
void mergeByKey(std::vector<Keyed<Gathered>>& entries, const MayJoin& may_join) {
  if (joinRepeats(entries, may_join)) return;
  std::vector<KeyPlace> order(entries.size());
  for (std::size_t i = 0; i < order.size(); ++i) order[i] = {entries[i].key, i};
  sortByKey(order);
  std::vector<Keyed<Gathered>> merged;
  merged.reserve(entries.size());
  for (const auto& [key, place] : order) {
    const Gathered& more = entries[place].sums;
    if (merged.empty() || merged.back().key != key || !may_join(merged.back().sums, more))
      merged.push_back({key, {}});
    merged.back().sums.add(more);
  }
  entries = std::move(merged);
}

template <class Gathered>
void mergeByKey(std::vector<Keyed<Gathered>>& entries) {
  mergeByKey(entries, [](const Gathered&, const Gathered&) { return true; });
}

/// The slots of the hash table that a kernel gathers into: a few slices' worth of memory.
inline Index slotsFor(const Box& box) {
  const auto quarter = static_cast<std::uint64_t>(box.slice(0).voxels() / 4);
  return std::clamp<Index>(static_cast<Index>(std::bit_floor(quarter)), 64, Index{1} << 18);
}

/// That table, for an input with the rows and columns of `box`: its entries, and a list of those in use.
template <class Gathered>
std::vector<BlockShape> gatheringScratch(const Box& box) {
  return {arrayShape<Keyed<Gathered>>(slotsFor(box)), arrayShape<std::uint32_t>(slotsFor(box) + 1)};
}

}  // namespace lamina
