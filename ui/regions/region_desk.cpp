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
    button->setMinimumSize(30, 22);
    button->setMaximumSize(30, 28);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Expanding);
    column->addWidget(button, 1);
  }
  column->addStretch();
  strip->hide();
  return strip;
}

/// The statistics beside the plot, or in a narrow page above it.
class RegionHalves : public QSplitter {
 protected:
  void resizeEvent(QResizeEvent* event) override {
    setOrientation(width() < 450 ? Qt::Vertical : Qt::Horizontal);
    QSplitter::resizeEvent(event);
  }
};

}  // namespace

RegionDesk::RegionDesk(Viewer& viewer, RecipeDocument& recipe, RegionDocument& document, SliceView& view,
                       QWidget* page)
    : QObject(page) {
  auto* scene = new RegionScene(viewer, document, this);
  tool_ = new RegionTool(*scene, view, this);
  meter_ = new RegionMeter(viewer, *scene, this);
  actions_ = new RegionActions(viewer, recipe, *scene, *tool_, *meter_, page);
  auto* halves = new RegionHalves;
  halves->setHandleWidth(1);
  halves->setChildrenCollapsible(false);
  panel_ = halves;
  panel_->setObjectName("regions");
  panel_->hide();
  strip_ = makeToolStrip(actions_->commands());
  connect(&viewer, &Viewer::datasetChanged, strip_, &QWidget::show);
  connect(actions_->commands().panel, &QAction::toggled, panel_, [this, &viewer, scene, halves](bool wanted) {
    // Most stacks never have a region, and should open without waiting for these.
    if (halves->count() == 0) {
      halves->addWidget(new RegionList(viewer, *scene, *meter_, *tool_, *actions_));
      auto* plot = new RegionPlot(viewer, *scene, *meter_, *tool_, actions_->commands());
      connect(actions_, &RegionActions::foregroundWanted, plot, &RegionPlot::chooseForeground);
      halves->addWidget(plot);
      halves->setSizes({5600, 4400});
    }
    halves->setVisible(wanted);
  });
  connect(actions_, &RegionActions::message, this, &RegionDesk::message);
  connect(actions_, &RegionActions::failed, this, &RegionDesk::failed);
  // So that Enter and the arrows go to the image.
  for (const QAction* action : actions_->commands().tools)
    connect(action, &QAction::triggered, &view, qOverload<>(&QWidget::setFocus));
}

QMenu* RegionDesk::menu() const {
  return actions_->menu();
}

QWidget* RegionDesk::withTools(QWidget* image) {
  auto* both = new QWidget;
  auto* row = new QHBoxLayout(both);
  row->setContentsMargins({});
  row->setSpacing(0);
  row->addWidget(strip_);
  row->addWidget(image, 1);
  return both;
}

void RegionDesk::load(const std::vector<std::filesystem::path>& paths) {
  actions_->load(paths);
}

bool RegionDesk::busy() const {
  return meter_->busy() || actions_->busy();
}

}  // namespace lamina::ui
