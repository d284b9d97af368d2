#pragma once

#include "ui/canvas/drawing.h"
#include "ui/view/view_state.h"

namespace lamina::ui {

/// What a picture has of one of its views, the uppermost first. An ordinary plane or a volume is one patch.
std::vector<views::Patch> patchesOf(const preview::Picture& picture, views::View view);

/// Adds the panes that show a view of a picture in the place of `blank`, whose scene has no layers yet. Each
/// patch gets what those above it leave uncovered.
void addPanes(const preview::Picture& picture, views::View view, const Pane& blank, const ViewState& state,
              int outline_width, std::vector<Pane>& panes);

}  // namespace lamina::ui
