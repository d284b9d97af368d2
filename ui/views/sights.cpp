#include "ui/views/sights.h"

#include "ui/views/sight_bar.h"
#include "ui/views/sight_panel.h"
#include "ui/views/sight_panes.h"
#include "ui/widgets/arrange.h"

namespace lamina::ui {

SightWidgets withSights(SliceView& view, Viewer& viewer, RecipeDocument& document, QMenu& menu) {
  new SightPanes(viewer, view);
  const auto* actions = new SightActions(viewer, document, menu);
  return {columnOf({&view, new SightBar(viewer, *actions)}, &view), new SightPanel(viewer, *actions)};
}

}  // namespace lamina::ui
