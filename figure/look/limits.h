#pragma once

#include <optional>

#include "pipeline/graph.h"
#include "pipeline/preview/tally.h"

namespace lamina {

/// The display range of a channel, and how it came about.
struct Limits {
  enum class Origin : std::uint8_t {
    /// The file's display range where it has one that suits, and otherwise as Automatic.
    File,
    Automatic,
    /// Nothing but the user changes these.
    User
  };

  Interval range{0, 1};
  Origin origin = Origin::File;
  /// The stack that they were fitted to, and whether all of it was known then.
  NodeKey fitted_to{};
  bool settled = false;
  /// The file and its channel that those values came from, if that is known.
  std::optional<std::pair<NodeKey, Index>> descent{};

  bool operator==(const Limits&) const = default;
};

/// One channel of the stack on show.
struct ChannelValues {
  const Node& node;
  Index c;
  const preview::Tally& tally;
  /// No step has changed it.
  bool is_source;
};

/// From the least to the greatest value. Never empty.
Interval fullRange(const Histogram& histogram);
/// All values but the outermost thousandth at each end. Never empty.
Interval automaticRange(const Histogram& histogram);

Limits fitLimits(const ChannelValues& values, Limits::Origin origin);

/// The limits to use now that `values` are on show. They follow a stack as more of it is counted. When a step
/// changes the values they stay, so that its effect can be seen, unless the picture would be nearly blank
/// or the channel now comes from another image.
Limits followValues(const Limits& limits, const ChannelValues& values);

}  // namespace lamina
