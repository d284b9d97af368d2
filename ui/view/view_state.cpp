#include "ui/view/view_state.h"

namespace lamina::ui {

void ViewState::follow(const preview::Picture& picture, bool is_source, bool hold) {
  for (const preview::Slice& slice : picture.slices) {
    const ChannelValues values{*picture.shaded, slice.block.box.c, slice.tally, is_source};
    const auto [entry, is_new] = limits.try_emplace(limitsKey(picture.shaded->info, values.c));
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

ViewState openingView(std::string_view file_name, Index series, const StackInfo& info) {
  ViewState view{openingAppearance(file_name, info)};
  view.enterSeries(series, info.shape);
  // The first slices of a volume are often empty.
  view.position.z = info.shape.z / 2;
  return view;
}

}  // namespace lamina::ui
