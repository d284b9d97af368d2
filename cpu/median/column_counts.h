#pragma once

#include <array>
#include <vector>

#include "core/box.h"

namespace lamina::cpu {

/// A histogram for each column, and their sum over a window of columns that moves to the right.
///
/// A histogram is a tree of three levels, whose nodes have 16 running totals each. So a count changes three
/// vectors, and a search looks at three. A node of the window is brought up to date only when it is searched.
struct ColumnCounts {
  using Bin = std::uint16_t;
  static constexpr Index kDigits = 16;
  static constexpr Index kBins = kDigits * kDigits * kDigits;
  static constexpr Index kNodes = 1 + kDigits + kDigits * kDigits;
  /// It is not counted.
  static constexpr Bin kNoBin = kBins;
  static constexpr Index kMostInColumn = 65535;

  struct alignas(32) ColumnNode : std::array<std::uint16_t, kDigits> {};
  struct alignas(64) WindowNode : std::array<std::uint32_t, kDigits> {};
  /// A value's bin, and how many of that bin come before it.
  struct Found {
    Bin bin = 0;
    std::uint32_t rank = 0;
  };

  ColumnCounts(Index column_count, Index window_width);

  void clear();
  /// Counts a bin for each column, and takes those of `leaving` out if it is not null.
  void replace(const Bin* leaving, const Bin* entering);
  /// How many values the window has that begins at the column `first`. Between changes of the counts, windows
  /// are visited from left to right.
  std::uint32_t total(Index first);
  /// The value of that window with `rank` others before it.
  Found find(Index first, std::uint32_t rank);

  Index columns;
  Index width;
  /// By node, then by column.
  std::vector<ColumnNode> column_nodes;
  std::vector<WindowNode> window_nodes;
  /// The first column of the window that each node was last summed for.
  std::vector<Index> summed_from;
};

}  // namespace lamina::cpu
