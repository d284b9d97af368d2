#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"

// What the names of files say about their order.
namespace lamina::io::sequence {

/// A file's rank along each of kPlaceAxes. P is for stage positions and the like, which are series.
using Place = std::array<Index, 4>;
inline constexpr std::string_view kPlaceAxes = "PTCZ";

struct Numbering {
  /// One for each name, and all different.
  std::vector<Place> places{};
  /// How the names give each rank of each axis, such as "z003".
  std::array<std::vector<std::string>, 4> labels{};
  /// Gaps in the numbers and the like, as sentences.
  std::vector<std::string> warnings{};
};

/// `names` are in natural order. Numbers that no letters explain go along `usual_axis`, as do names that
/// follow no pattern.
Numbering readNumbering(const std::vector<std::string>& names, char usual_axis);

}  // namespace lamina::io::sequence
