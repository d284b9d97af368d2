#include "ui/workspace/stage.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>

#include "ui/theme/theme.h"

namespace lamina::ui {

struct Stage::Cell {
  StackPage* page = nullptr;
  /// Empty for a page that is alone.
  QRect caption{};
  QRect area{};
};

void Stage::present(Workspace& workspace) {
  workspace_ = &workspace;
  connect(&workspace, &Workspace::changed, this, &Stage::arrange);
  arrange();
}

std::vector<Stage::Cell> Stage::cells() const {
  std::vector<Cell> cells;
  if (workspace_ == nullptr) return cells;
  for (StackPage* page : workspace_->pages()) {
    if (workspace_->isOnShow(*page)) cells.push_back({page});
  }
  const int count = static_cast<int>(cells.size());
  const int columns = std::min(count, 2);
  const int rows = (count + 1) / 2;
  const int caption_height = count > 1 ? fontMetrics().height() + 8 : 0;
  // Each cell ends in a seam, of which the last lie outside.
  const QSize all = size() + QSize(1, 1);
  for (int i = 0; i < count; ++i) {
    const QRect cell(QPoint(all.width() * (i % 2) / columns, all.height() * (i / 2) / rows),
                     QPoint(all.width() * (i % 2 + 1) / columns - 2, all.height() * (i / 2 + 1) / rows - 2));
    cells[i].caption = QRect(cell.topLeft(), QSize(cell.width(), caption_height));
    cells[i].area = cell.adjusted(0, caption_height, 0, 0);
  }
  return cells;
}

void Stage::arrange() {
  if (workspace_ == nullptr) return;
  const std::vector<Cell> shown = cells();
  for (const Cell& cell : shown) {
    cell.page->setGeometry(cell.area);
    cell.page->show();
  }
  for (StackPage* page : workspace_->pages()) {
    if (!workspace_->isOnShow(*page)) page->hide();
  }
  // The click may go to any widget of a page.
  shown.size() > 1 ? QApplication::instance()->installEventFilter(this)
                   : QApplication::instance()->removeEventFilter(this);
  updateGeometry();
  if (shown.size() > 1) update();
}

QSize Stage::minimumSizeHint() const {
  if (workspace_ == nullptr || workspace_->pages().empty()) return {};
  return workspace_->current().minimumSizeHint();
}

bool Stage::event(QEvent* event) {
  if (event->type() == QEvent::LayoutRequest) updateGeometry();
  return QWidget::event(event);
}

void Stage::resizeEvent(QResizeEvent* /*event*/) {
  arrange();
}

void Stage::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  for (const auto& [page, caption, area] : cells()) {
    if (caption.isEmpty()) return;
    const bool is_current = page == &workspace_->current();
    painter.fillRect(caption, is_current ? theme::kLit : theme::kCard);
    painter.fillRect(QRect(area.right() + 1, caption.top(), 1, caption.height() + area.height()),
                     theme::kLine);
    painter.setPen(is_current ? theme::kText : theme::kDimText);
    painter.drawText(caption, Qt::AlignCenter,
                     fontMetrics().elidedText(page->title(), Qt::ElideMiddle, caption.width() - 16));
  }
}

void Stage::mousePressEvent(QMouseEvent* event) {
  for (const Cell& cell : cells()) {
    if (cell.caption.contains(event->position().toPoint())) workspace_->setCurrent(*cell.page);
  }
}

bool Stage::eventFilter(QObject* watched, QEvent* event) {
  const bool tabbed_to = event->type() == QEvent::FocusIn &&
                         (static_cast<QFocusEvent*>(event)->reason() == Qt::TabFocusReason ||
                          static_cast<QFocusEvent*>(event)->reason() == Qt::BacktabFocusReason);
  const bool is_input = event->type() == QEvent::MouseButtonPress || event->type() == QEvent::Wheel;
  if (!(is_input || tabbed_to) || !watched->isWidgetType()) return false;
  for (const Cell& cell : cells()) {
    if (cell.page->isAncestorOf(static_cast<QWidget*>(watched))) workspace_->setCurrent(*cell.page);
  }
  return false;
}

}  // namespace lamina::ui
