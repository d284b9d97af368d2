#include "ui/views/sights.h"

#include <QGridLayout>

#include "ui/views/sight_bar.h"
#include "ui/views/sight_panel.h"
#include "ui/views/sight_panes.h"

namespace lamina::ui {

QWidget* withSights(SliceView& view, Viewer& viewer, RecipeDocument& document, QMenu& menu) {
  new SightPanes(viewer, view);
  const auto* actions = new SightActions(viewer, document, menu);
  auto* whole = new QWidget;
  auto* grid = new QGridLayout(whole);
  grid->setContentsMargins({});
  grid->setSpacing(0);
  grid->addWidget(&view, 0, 0);
  grid->addWidget(new SightPanel(viewer, *actions), 0, 1);
  grid->addWidget(new SightBar(viewer, *actions), 1, 0, 1, 2);
  grid->setRowStretch(0, 1);
  grid->setColumnStretch(0, 1);
  return whole;
}

}  // namespace lamina::ui
