#include "ui/view/channel_keeper.h"

#include <algorithm>
#include <utility>

namespace lamina::ui {
namespace {

/// `count` is that of the channels that have been met so far.
std::vector<Index> originsOfChannels(const Node& node, Index& count) {
  const std::vector<Index> before =
      node.plan ? originsOfChannels(*node.inputs.front(), count) : std::vector<Index>();
  const GridMap map = node.plan ? node.plan->mapToInput() : GridMap();
  std::vector<Index> origins;
  for (Index c = 0; c < node.info.shape.c; ++c) {
    const Index from = voxelAt(map({0, static_cast<double>(c)})[GridMap::C]);
    origins.push_back(Range{0, std::ssize(before)}.contains(from) ? before[from] : count++);
  }
  return origins;
}

Index numberOfOrigin(const std::vector<Index>& shown, Index origin) {
  const auto found = std::ranges::find(shown, origin);
  if (found != shown.end()) return found - shown.begin();
  return origin + std::ranges::count_if(shown, [origin](Index other) { return other > origin; });
}

Index originOfNumber(std::vector<Index> shown, Index number) {
  if (number < std::ssize(shown)) return shown[number];
  Index origin = number - std::ssize(shown);
  std::ranges::sort(shown);
  for (const Index taken : shown) origin += taken <= origin ? 1 : 0;
  return origin;
}

}  // namespace

void ChannelKeeper::follow(const Node& shown, ViewState& view) {
  Index count = 0;
  const std::vector<Index> origins = originsOfChannels(shown, count);
  const std::optional<std::vector<Index>> before = std::exchange(origins_, origins);
  if (!before || *before == origins) return;
  const auto moved = [&](Index c) { return numberOfOrigin(origins, originOfNumber(*before, c)); };
  view.position.c = moved(view.position.c);
  for (const Index c : std::exchange(view.hidden_channels, {})) view.hidden_channels.insert(moved(c));
  for (const auto& [c, style] : std::exchange(view.styles, {})) view.styles[moved(c)] = style;
  for (const auto& [key, limits] : std::exchange(view.limits, {})) {
    const auto& [c, type, kind] = key;
    view.limits[{moved(c), type, kind}] = limits;
  }
}

}  // namespace lamina::ui
