#include "ui/workspace/panel_dock.h"

#include <QBoxLayout>
#include <QEvent>
#include <QSplitter>
#include <algorithm>

#include "ui/widgets/arrange.h"
#include "ui/widgets/buttons.h"

namespace lamina::ui {
namespace {

QSplitter* thinSplitter(Qt::Orientation orientation, QWidget* growing) {
  auto* splitter = new QSplitter(orientation);
  splitter->addWidget(growing);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  splitter->setStretchFactor(0, 1);
  return splitter;
}

}  // namespace

PanelDock::PanelDock(QWidget* image, QWidget* table, QWidget* regions)
    : chips_(new QWidget), columns_(thinSplitter(Qt::Horizontal, image)) {
  chips_->setObjectName("panel-chips");
  auto* row = new QHBoxLayout(chips_);
  row->setContentsMargins(8, 3, 8, 4);
  row->setSpacing(3);
  image_ = makePlace(columns_, "show-image", tr("Image"));
  table_ = makePlace(table, "show-table", tr("Table"));
  regions_ = makePlace(regions, "show-regions", tr("Regions"));
  row->addStretch(1);

  columns_->addWidget(table_.frame);
  rows_ = thinSplitter(Qt::Vertical, image_.frame);
  rows_->addWidget(regions_.frame);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(rows_, 1);
  column->addWidget(chips_);

  for (QWidget* panel : {table, regions}) panel->installEventFilter(this);
  connect(rows_, &QSplitter::splitterMoved, this, [this] { rows_dragged_ = true; });
  connect(columns_, &QSplitter::splitterMoved, this, [this] { columns_dragged_ = true; });
}

PanelDock::Place PanelDock::makePlace(QWidget* content, const char* name, const QString& title) {
  auto* chip =
      new Chip(title, tr("There is no room for all of these at once. F9 hides the sidebar."), chips_);
  chip->setObjectName(name);
  chips_->layout()->addWidget(chip);
  connect(chip, &Chip::clicked, this, [this, content] { bringForward(content); });
  return {content, columnOf({content}, content), chip};
}

void PanelDock::bringForward(const QWidget* panel) {
  covers_image_ = isShort() && panel != image_.content;
  if (panel != image_.content) foremost_ = panel;
  arrange();
}

QSize PanelDock::minimumSizeHint() const {
  return {340, 280};
}

bool PanelDock::isShort() const {
  if (!table_.isWanted() || hasTableBeside()) return height() < 360;
  // In a narrow page the bars around the image take more lines.
  return height() < (width() < 540 ? 660 : 500);
}

// A short page would rather have a narrow image than none.
bool PanelDock::hasTableBeside() const {
  return width() >= (height() < 520 ? 600 : 720);
}

bool PanelDock::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::ShowToParent && !covers_image_) foremost_ = static_cast<QWidget*>(watched);
  if (event->type() == QEvent::ShowToParent || event->type() == QEvent::HideToParent) arrange();
  return false;
}

void PanelDock::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void PanelDock::arrange() {
  const bool beside = hasTableBeside();
  if (QSplitter* home = beside ? columns_ : rows_; table_.frame->parentWidget() != home) {
    home->insertWidget(1, table_.frame);
    rows_dragged_ = columns_dragged_ = false;
  }

  std::vector<const Place*> below;
  if (table_.isWanted() && !beside) below.push_back(&table_);
  if (regions_.isWanted()) below.push_back(&regions_);
  const auto chosen = std::ranges::find(below, foremost_, &Place::content);
  covers_image_ = covers_image_ && isShort() && chosen != below.end();
  const Place* lower = chosen != below.end() ? *chosen : below.empty() ? nullptr : below.front();
  if (isShort() && !covers_image_) lower = nullptr;

  image_.frame->setVisible(!covers_image_);
  table_.frame->setVisible(beside ? table_.isWanted() : lower == &table_);
  regions_.frame->setVisible(lower == &regions_);
  for (const Place* place : {&image_, &table_, &regions_}) {
    place->chip->setVisible(place == &image_ ? isShort() : std::ranges::count(below, place) > 0);
    place->chip->setChecked(!place->frame->isHidden());
  }
  chips_->setVisible(below.size() > (isShort() ? 0U : 1U));
  shareRoom();
}

void PanelDock::shareRoom() {
  if (!columns_dragged_ && columns_->count() > 1) {
    const int table = std::min(400, width() * 37 / 100);
    columns_->setSizes({width() - table, table});
  }
  if (rows_dragged_) return;
  const int lower = rows_->count() > 2 && !table_.frame->isHidden() ? std::min(320, height() * 38 / 100)
                                                                    : std::min(220, height() * 28 / 100);
  QList<int> heights(rows_->count(), lower);
  heights.front() = height() - lower;
  rows_->setSizes(heights);
}

}  // namespace lamina::ui
