#include "ui/regions/region_desk.h"

#include <QAction>
#include <QBoxLayout>
#include <QSplitter>

#include "ui/regions/region_list.h"
#include "ui/regions/region_plot.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {
namespace {

QWidget* makeToolStrip(const RegionActions::Commands& commands) {
  auto* strip = new QWidget;
  strip->setObjectName("tools");
  auto* column = new QVBoxLayout(strip);
  column->setContentsMargins(4, 4, 4, 4);
  column->setSpacing(2);
  for (QAction* action : commands.tools + QList{commands.panel}) {
    if (action == commands.panel) column->addSpacing(10);
    QToolButton* button = flatButton(action);
    button->setFixedSize(30, 28);
    column->addWidget(button);
  }
  column->addStretch();
  strip->hide();
  return strip;
}

QSplitter* splitInTwo(Qt::Orientation orientation, QWidget* first, QWidget* second, const QList<int>& sizes) {
  auto* splitter = new QSplitter(orientation);
  splitter->addWidget(first);
  splitter->addWidget(second);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes(sizes);
  return splitter;
}

}  // namespace

RegionDesk::RegionDesk(Viewer& viewer, RecipeDocument& recipe, RegionDocument& document, SliceView& view,
                       QWidget* page)
    : QObject(page) {
  auto* scene = new RegionScene(viewer, document, this);
  tool_ = new RegionTool(*scene, view, this);
  meter_ = new RegionMeter(viewer, *scene, this);
  actions_ = new RegionActions(viewer, recipe, *scene, *tool_, *meter_, page);
  panel_ = splitInTwo(Qt::Horizontal, new RegionList(viewer, *scene, *meter_, *tool_, *actions_),
                      new RegionPlot(viewer, *scene, *meter_, *tool_, actions_->commands()), {5600, 4400});
  panel_->setObjectName("regions");
  panel_->hide();
  strip_ = makeToolStrip(actions_->commands());
  connect(&viewer, &Viewer::datasetChanged, strip_, &QWidget::show);
  connect(actions_->commands().panel, &QAction::toggled, panel_, &QWidget::setVisible);
  connect(actions_, &RegionActions::message, this, &RegionDesk::message);
  connect(actions_, &RegionActions::failed, this, &RegionDesk::failed);
  // So that Enter and the arrows go to the image.
  for (const QAction* action : actions_->commands().tools)
    connect(action, &QAction::triggered, &view, qOverload<>(&QWidget::setFocus));
}

QMenu* RegionDesk::menu() const {
  return actions_->menu();
}

QWidget* RegionDesk::surround(QWidget* stage) {
  auto* upper = new QWidget;
  auto* row = new QHBoxLayout(upper);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(strip_);
  row->addWidget(stage, 1);
  QSplitter* all = splitInTwo(Qt::Vertical, upper, panel_, {1, 200});
  all->setStretchFactor(0, 1);
  return all;
}

void RegionDesk::load(const std::vector<std::filesystem::path>& paths) {
  actions_->load(paths);
}

bool RegionDesk::busy() const {
  return meter_->busy() || actions_->busy();
}

}  // namespace lamina::ui
