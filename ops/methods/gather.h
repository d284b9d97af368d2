#pragma once

#include "ops/kernels/keyed_sums.h"
#include "ops/methods/executor.h"

// Sums by key, in a hash table of a fixed size, so keys may be as large and as sparse as they like. A task
// walks many voxels and keeps the sums of its present key to itself, so the table is seldom touched.
//
// Executor::gather(box, table, wants, add) calls add(z, y, x, tally) for each voxel where wants(z, y, x).
namespace lamina::methods {

template <class Gathered>
struct SumsTable {
  Keyed<Gathered>* entries = nullptr;
  /// How many entries are in use, and then which.
  std::uint32_t* used = nullptr;
  /// A power of two.
  std::uint32_t slots = 0;

  /// Then keys may have been turned away.
  LAMINA_HD bool isFull() const { return loadShared(used[0]) > most(); }
  LAMINA_HD std::uint32_t most() const { return slots / 4 * 3; }

  LAMINA_HD void add(std::uint64_t key, const Gathered& sums) const {
    // The golden ratio spreads consecutive keys evenly.
    auto slot = static_cast<std::uint32_t>((key * 0x9E3779B97F4A7C15 >> 32) * slots >> 32);
    for (;; slot = (slot + 1) & (slots - 1)) {
      std::uint64_t owner = loadShared(entries[slot].key);
      if (owner == 0) owner = replaceShared<std::uint64_t>(entries[slot].key, 0, key);
      if (owner == 0) used[1 + addShared(used[0], 1U)] = slot;
      if (owner == 0 || owner == key) break;
      if (isFull()) return;
    }
    Gathered& shared = entries[slot].sums;
    LAMINA_UNROLL
    for (int i = 0; i < Gathered::kTotals; ++i) {
      if (sums.totals[i] != 0) addShared(shared.totals[i], sums.totals[i]);
    }
    LAMINA_UNROLL
    for (int i = 0; i < Gathered::kMaxima; ++i) raiseShared(shared.maxima[i], sums.maxima[i]);
  }
};

/// What one task has gathered and not yet added to the table.
template <class Gathered>
struct Tally {
  SumsTable<Gathered> table{};
  std::uint64_t key = 0;
  Gathered sums{};

  LAMINA_HD Gathered& operator[](std::uint64_t wanted) {
    if (wanted != key) {
      flush();
      key = wanted;
    }
    return sums;
  }
  LAMINA_HD void flush() {
    if (key != 0) table.add(key, sums);
    key = 0;
    sums = {};
  }
};

template <class Gathered, class Executor>
void clear(Executor& executor, const SumsTable<Gathered> table) {
  executor.forEach(table.slots, [=] LAMINA_TASK(Index slot) {
    table.entries[slot] = {};
    if (slot == 0) table.used[0] = 0;
  });
}

/// Adds the entries to `found`, unless the table is full. Says whether it did.
template <class Gathered, class Executor>
bool takeEntries(Executor& executor, const SumsTable<Gathered> table, std::vector<Keyed<Gathered>>& found) {
  const std::uint32_t count =
      executor.template collect<std::uint32_t>(1, [=] LAMINA_TASK(Index) { return table.used[0]; })[0];
  if (count > table.most()) return false;
  executor.putInOrder(table, count);
  const auto entries = executor.template collect<Keyed<Gathered>>(
      count, [=] LAMINA_TASK(Index i) { return table.entries[table.used[1 + i]]; });
  found.insert(found.end(), entries.begin(), entries.end());
  return true;
}

inline Range& rangeToHalve(Box& box) {
  return box.z.size() > 1 ? box.z : box.y.size() > 1 ? box.y : box.x;
}

/// Adds what `box` holds to `found`, where `gather(part, table)` adds a part of it to an empty table. A box
/// with more keys than the table takes, or more voxels than an entry does, is done in halves.
template <class Gathered, class Executor, class Gather>
void gatherInParts(Executor& executor, const Box& box, std::vector<Keyed<Gathered>>& found,
                   const Gather& gather) {
  const std::vector<BlockShape> shapes = gatheringScratch<Gathered>(box);
  const Block entries = executor.allocate(shapes[0]);
  const Block used = executor.allocate(shapes[1]);
  const SumsTable<Gathered> table{arrayIn<Keyed<Gathered>>(entries), arrayIn<std::uint32_t>(used),
                                  static_cast<std::uint32_t>(slotsFor(box))};
  for (std::vector<Box> waiting = {box}; !waiting.empty();) {
    if (waiting.back().voxels() <= kMostVoxelsInEntry) {
      clear(executor, table);
      gather(waiting.back(), table);
      if (takeEntries(executor, table, found)) {
        waiting.pop_back();
        continue;
      }
    }
    Box first = waiting.back();
    Range& front = rangeToHalve(first);
    front.end = rangeToHalve(waiting.back()).begin += front.size() / 2;
    waiting.push_back(first);
  }
}

template <class Gathered, class Executor, class Wants, class Add>
void gatherByKey(Executor& executor, const Box& box, std::vector<Keyed<Gathered>>& found, const Wants& wants,
                 const Add& add) {
  gatherInParts(executor, box, found, [&](const Box& part, const SumsTable<Gathered>& table) {
    executor.gather(part, table, wants, add);
  });
}

}  // namespace lamina::methods
