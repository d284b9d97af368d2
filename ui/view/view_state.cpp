#include "ui/view/view_state.h"

#include <cmath>

#include "ui/view/colour_maps.h"

namespace lamina::ui {

ChannelStyle ViewState::styleOf(const StackInfo& info, Index c) const {
  const auto chosen = styles.find(c);
  ChannelStyle style = chosen == styles.end() ? ChannelStyle{} : chosen->second;
  if (style.colour_map.empty()) style.colour_map = defaultColourMap(info, c);
  return style;
}

Limits ViewState::limitsOf(const StackInfo& info, Index c) const {
  const auto found = limits.find(limitsKey(info, c));
  return found == limits.end() ? Limits{} : found->second;
}

Shading ViewState::shadingOf(const StackInfo& info, Index c) const {
  const ChannelStyle style = styleOf(info, c);
  Shading shading{limitsOf(info, c).range, style.gamma, colourMap(style.colour_map, info, c)};
  const double labels = shading.range.high - shading.range.low;
  if (style.colour_map == kLabelColours && labels > 255) {
    // There are more labels than colours. This curve still lifts label 1 off the background.
    shading.gamma = std::log(255) / std::log(labels);
  }
  return shading;
}

bool ViewState::shows(const preview::Picture& picture, Index c) const {
  if (picture.node->info.shape.c == 1) return true;
  return composite ? !hidden_channels.contains(c) : c == picture.position.c;
}

std::vector<Layer> ViewState::layersOf(const preview::Picture& picture) const {
  std::vector<Layer> layers;
  for (const preview::Slice& slice : picture.slices) {
    const Index c = slice.block.box.c;
    if (shows(picture, c)) layers.push_back({slice.block, shadingOf(picture.node->info, c)});
  }
  return layers;
}

void ViewState::follow(const preview::Picture& picture, bool is_source, bool hold) {
  for (const preview::Slice& slice : picture.slices) {
    const ChannelValues values{*picture.node, slice.block.box.c, slice.tally, is_source};
    const auto [entry, is_new] = limits.try_emplace(limitsKey(picture.node->info, values.c));
    if (is_new) {
      entry->second = fitLimits(values, Limits::Origin::File);
    } else if (!hold) {
      entry->second = followValues(entry->second, values);
    }
  }
}

void ViewState::enterSeries(Index index, const Shape& shape) {
  series = index;
  if (camera.fit && isHuge(shape)) {
    camera = {.fit = false, .y = static_cast<double>(shape.y) / 2, .x = static_cast<double>(shape.x) / 2};
  }
}

ViewState openingView(Index series, const StackInfo& info) {
  constexpr Index kMostChannelsBlended = 7;
  ViewState view;
  view.enterSeries(series, info.shape);
  // The first slices of a volume are often empty.
  view.position.z = info.shape.z / 2;
  view.composite = info.shape.c <= kMostChannelsBlended;
  return view;
}

}  // namespace lamina::ui
