#pragma once

#include "io/nd2/variant.h"

namespace lamina::io::nd2 {

/// One loop of the experiment. Frames are numbered in the order in which the loops make them.
struct Loop {
  /// 'T', 'Z', or 'S' for a loop whose turns are series.
  char axis = 'S';
  Index count = 0;
  /// As it was set: seconds for T, micrometres for Z. 0 if the turns follow each other as fast as they can.
  double step = 0;
  /// False for time in phases with different intervals.
  bool even = true;
  /// What a turn is called, as in "Position 3", unless it has a name of its own.
  std::string word = "Series";
  std::vector<std::string> names{};
};

/// The outermost first, with at most one each for T and Z. Channels make no loop: each frame has them all.
std::vector<Loop> readLoops(const Variant& experiment);

/// May be kTooLarge.
Index countFrames(const std::vector<Loop>& loops);

}  // namespace lamina::io::nd2
