#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ops/kernels/median_network.h"

// For the steps of the build that write selection networks as straight code.
namespace lamina {

struct NetworkChoice {
  Footprint footprint;
  /// More rows share more work, and take more registers.
  int rows = 0;
};

/// An element of the array `slots`, or a call of taps.at<dz, dy, dx>().
std::string placeAsCode(const MedianNetwork& network, std::uint32_t place);

/// Gives the statements of select(taps, medians), which works on values of the type Word.
using NetworkWriter = std::function<std::string(const MedianNetwork&)>;

/// A struct for each network, and the tuple `Networks` of them all. `qualifiers` stand before select().
std::string networksAsCode(const std::vector<NetworkChoice>& choices, std::string_view qualifiers,
                           const NetworkWriter& body);

}  // namespace lamina
