#pragma once

#include "ops/methods/packed_mask.h"

// Union-find on runs of voxels along x. The mask is packed into bits, where a few operations on two words
// find all the runs that touch in 32 columns. Runs are numbered in the order of memory and the lowest number
// is a set's root, so counting the roots gives the labels in order. The bytes of the mask and the result
// bound it.
namespace lamina::methods {

/// Bits that can be counted up to any one at once.
struct RankedBits {
  std::uint32_t* words = nullptr;
  /// How many are set in all words before each.
  std::uint32_t* before = nullptr;

  LAMINA_HD void set(Index word, std::uint32_t bits) const {
    words[word] = bits;
    before[word] = bitsSet(bits);
  }
  /// With that bit itself.
  LAMINA_HD std::uint32_t countTo(Index word, int bit) const {
    return before[word] + bitsSet(words[word] << (31 - bit));
  }
};

/// After set() on each of `count` words, makes them ready to be counted. Gives the number of all their bits.
template <class Executor>
Index rank(Executor& executor, const RankedBits bits, Index count) {
  executor.accumulate(bits.before, count + 1);
  return executor.template collect<std::uint32_t>(1,
                                                  [=] LAMINA_TASK(Index) { return bits.before[count]; })[0];
}

/// Sets of runs. A parent is never above its child, and only a root is given one, so tasks may join at once.
/// A parent that is out of date is still in the set.
struct Forest {
  /// The run that stands for all beyond the border.
  static constexpr std::uint32_t kOutside = 0;

  std::uint32_t* parents = nullptr;

  LAMINA_HD std::uint32_t rootOf(std::uint32_t run, bool shorten) const {
    for (std::uint32_t parent = loadEarlier(parents[run]); parent != run;) {
      const std::uint32_t next = loadEarlier(parents[parent]);
      if (shorten && next != parent) storeShared(parents[run], next);
      run = parent;
      parent = next;
    }
    return run;
  }

  LAMINA_HD void join(std::uint32_t one, std::uint32_t other) const {
    for (;;) {
      one = rootOf(one, true);
      other = rootOf(other, true);
      if (one == other) return;
      const std::uint32_t high = one > other ? one : other;
      other ^= one ^ high;
      one = replaceShared(parents[high], high, other);
      if (one == high) return;
    }
  }
};

struct Runs {
  PackedMask mask{};
  /// Counting these to a voxel gives its run, or the last one before it.
  RankedBits starts{};
  Forest forest{};

  /// A word of the mask, and the columns at which it touches another row.
  struct Word {
    Index index = 0;
    std::uint32_t near = 0;
  };
  /// Beyond the mask, it touches nothing.
  LAMINA_HD Word wordAt(Index z, Index y, Index word, bool diagonally) const {
    if (z < mask.grid.z.begin || !mask.grid.y.contains(y)) return {};
    const Index index = mask.indexOf(z, y, word);
    return {index, mask.words[index] | (diagonally ? mask.shifted(index, word) : 0)};
  }

  /// Joins the runs that touch in two words of one column, unless it is at the columns `joined` by way of
  /// other rows. Where two touch, one starts at the other.
  LAMINA_HD void joinWords(Word one, Word other, std::uint32_t joined) const {
    std::uint32_t meetings = one.near & other.near & ~joined;
    if (meetings == 0) return;
    meetings &= starts.words[one.index] | starts.words[other.index];
    for (; meetings != 0; meetings &= meetings - 1) {
      const int bit = lowestBit(meetings);
      forest.join(starts.countTo(one.index, bit), starts.countTo(other.index, bit));
    }
  }
};

/// Runs, and the memory that they are in.
struct HeldRuns {
  Runs runs{};
  Index count = 0;
  Index voxels = 0;
  std::vector<Block> arrays{};

  template <class Executor>
  std::uint32_t* allocate(Executor& executor, Index numbers) {
    return arrayIn<std::uint32_t>(arrays.emplace_back(executor.allocate(arrayShape<std::uint32_t>(numbers))));
  }
};

/// Sizes are rounded up, so that the pool can reuse an array while a slider changes the number of runs.
inline Index roomForRuns(Index count, const Box& box) {
  return std::min(static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(count))), mostRuns(box));
}

/// Finds the runs of the foreground or the background, and joins those that touch.
template <class Executor>
HeldRuns joinRuns(Executor& executor, const Block& mask, bool background, bool diagonally,
                  bool across_slices) {
  HeldRuns held;
  const Index words = wordsToPack(mask.box);
  Runs runs{{held.allocate(executor, words + 1), inGroups(mask.box, 32)},
            {held.allocate(executor, words + 1), held.allocate(executor, words + 1)}};
  const Box grid = runs.mask.grid;
  held.voxels = pack(executor, mask, background, runs.mask);
  executor.forEach(grid, [=] LAMINA_TASK(Index z, Index y, Index word) {
    const Index index = runs.mask.indexOf(z, y, word);
    runs.starts.set(index, runs.mask.words[index] & ~runs.mask.shifted(index, word));
  });
  held.count = rank(executor, runs.starts, words) + 1;

  runs.forest.parents = held.allocate(executor, roomForRuns(held.count, mask.box));
  executor.forEach(held.count, [=] LAMINA_TASK(Index run) { runs.forest.parents[run] = run; });
  executor.forEach(grid, [=] LAMINA_TASK(Index z, Index y, Index word) {
    const auto at = [&](Index dz, Index dy) { return runs.wordAt(z + dz, y + dy, word, diagonally); };
    const Runs::Word own = at(0, 0);
    if (own.near == 0) return;
    const Runs::Word above = at(0, -1);
    runs.joinWords(own, above, 0);
    if (!across_slices) return;
    // Rows within a slice are always joined, and rows straight behind each other are or have a way round.
    const Runs::Word behind = at(-1, 0);
    const Runs::Word behind_above = at(-1, -1);
    runs.joinWords(own, behind, above.near & behind_above.near);
    if (!diagonally) return;
    runs.joinWords(own, behind_above, behind.near | above.near);
    runs.joinWords(own, at(-1, 1), behind.near | at(0, 1).near);
  });
  held.runs = runs;
  return held;
}

/// Makes each run's parent its root.
template <class Executor>
void flatten(Executor& executor, const Forest forest, Index count) {
  executor.forEach(
      count, [=] LAMINA_TASK(Index run) { storeShared(forest.parents[run], forest.rootOf(run, false)); });
}

template <class Executor>
void run(Executor& executor, const LabelComponents& kernel, const Launch& launch) {
  const Block& mask = launch.inputs[0];
  const Block& output = launch.outputs[0];
  HeldRuns held = joinRuns(executor, mask, false, kernel.diagonally, kernel.across_slices);
  const Runs runs = held.runs;
  const Index count = held.count;
  flatten(executor, runs.forest, count);

  const Index room = divideUp(roomForRuns(count, mask.box), 32) + 1;
  const RankedBits roots{held.allocate(executor, room), held.allocate(executor, room)};
  executor.forEach(divideUp(count, 32), [=] LAMINA_TASK(Index word) {
    std::uint32_t bits = 0;
    for (Index run = 32 * word; run < 32 * (word + 1) && run < count; ++run) {
      if (run != Forest::kOutside && runs.forest.parents[run] == run) bits |= 1U << run % 32;
    }
    roots.set(word, bits);
  });
  *kernel.census = {rank(executor, roots, divideUp(count, 32)), held.voxels};

  const auto labels = executor.template view<std::uint32_t>(output);
  executor.forEach(inGroups(output.box, 4), [=] LAMINA_TASK(Index z, Index y, Index group) {
    const Index index = runs.mask.indexOf(z, y, group >> 3);
    const int first = static_cast<int>(group & 7) * 4;
    const std::uint32_t bits = runs.mask.words[index] >> first & 15;
    Lanes<std::uint32_t> lanes{};
    for (int lane = 0; lane < 4 && bits != 0; ++lane) {
      if ((bits >> lane & 1) == 0) continue;
      if (lane > 0 && lanes.at[lane - 1] != 0) {
        lanes.at[lane] = lanes.at[lane - 1];
        continue;
      }
      const std::uint32_t root = runs.forest.parents[runs.starts.countTo(index, first + lane)];
      lanes.at[lane] = roots.countTo(root / 32, static_cast<int>(root % 32));
    }
    lanesAt(labels, z, y, group) = lanes;
  });
}

template <class Executor>
void run(Executor& executor, const FillHoles& kernel, const Launch& launch) {
  const Block& mask = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const HeldRuns held = joinRuns(executor, mask, true, false, kernel.across_slices);
  const Runs runs = held.runs;
  const Box box = mask.box;
  const bool has_depth = kernel.across_slices && box.z.size() > 1;
  const bool has_height = box.y.size() > 1;
  const bool has_width = box.x.size() > 1 || !(has_depth || has_height);
  executor.forEach(runs.mask.grid, [=] LAMINA_TASK(Index z, Index y, Index word) {
    const Index index = runs.mask.indexOf(z, y, word);
    std::uint32_t at_border = 0;
    if ((has_depth && (z == box.z.begin || z == box.z.end - 1)) ||
        (has_height && (y == 0 || y == box.y.end - 1))) {
      at_border = runs.starts.words[index];
    } else if (has_width) {
      at_border =
          (word == 0 ? 1U : 0U) | (word == runs.mask.grid.x.end - 1 ? 1U << (box.x.end - 1) % 32 : 0U);
    }
    for (at_border &= runs.mask.words[index]; at_border != 0; at_border &= at_border - 1) {
      runs.forest.join(runs.starts.countTo(index, lowestBit(at_border)), Forest::kOutside);
    }
  });
  flatten(executor, runs.forest, held.count);

  const auto filled = executor.template view<std::uint8_t>(output);
  executor.forEach(inGroups(output.box, 16), [=] LAMINA_TASK(Index z, Index y, Index group) {
    const Index index = runs.mask.indexOf(z, y, group >> 1);
    const int first = static_cast<int>(group & 1) * 16;
    std::uint32_t open = runs.mask.words[index] >> first & 0xFFFF;
    for (std::uint32_t begins = open & ~(open << 1); begins != 0; begins &= begins - 1) {
      const int bit = lowestBit(begins);
      // The carry of the sum clears the run that begins there.
      if (runs.forest.parents[runs.starts.countTo(index, first + bit)] != Forest::kOutside)
        open &= open + (1U << bit);
    }
    Lanes<std::uint8_t> lanes;
    LAMINA_UNROLL
    for (int lane = 0; lane < 16; ++lane) lanes.at[lane] = (open >> lane & 1) != 0 ? 0 : 255;
    lanesAt(filled, z, y, group) = lanes;
  });
}

}  // namespace lamina::methods
