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

ViewState openingView(std::string_view file_name, Index series, const StackInfo& info) {
  ViewState view{openingAppearance(file_name, info)};
  view.series = series;
  // The first slices of a volume are often empty.
  view.position.z = info.shape.z / 2;
  return view;
}

}  // namespace lamina::ui
