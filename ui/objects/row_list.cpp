#include "ui/objects/row_list.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <algorithm>

#include "core/text.h"
#include "ui/text.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

constexpr int kCellPadding = 8;
/// For a row's dot, and for the arrow of the column that is sorted by.
constexpr int kMarkRoom = 12;
/// Words begin after their dot.
constexpr int kWordIndent = 26;
constexpr int kNoteRole = Qt::UserRole;

class CellPainter : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const QVariant background = index.data(Qt::BackgroundRole);
    if (background.isValid()) painter->fillRect(option.rect, background.value<QColor>());
    if (const QVariant dot = index.data(Qt::DecorationRole); dot.isValid()) {
      painter->save();
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(Qt::NoPen);
      painter->setBrush(dot.value<QColor>());
      painter->drawEllipse(QPointF(option.rect.left() + 15, QRectF(option.rect).center().y()), 4, 4);
      painter->restore();
    }
    const bool left = index.data(Qt::TextAlignmentRole).isValid();
    const QRect area = option.rect.adjusted(left ? kWordIndent : 2, 0, -kCellPadding, 0);
    painter->setPen(option.palette.color(QPalette::Text));
    painter->drawText(area, (left ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter,
                      option.fontMetrics.elidedText(index.data().toString(), Qt::ElideRight, area.width()));
  }
};

/// The name of each column, over its unit.
class TwoLineHeader : public QHeaderView {
 public:
  explicit TwoLineHeader(QWidget* parent) : QHeaderView(Qt::Horizontal, parent) {
    setSectionsClickable(true);
    setSortIndicator(-1, Qt::AscendingOrder);
    setStretchLastSection(false);
  }

  QSize sizeHint() const override { return {0, 2 * fontMetrics().height() + 6}; }

 protected:
  void paintSection(QPainter* painter, const QRect& rect, int section) const override {
    painter->fillRect(rect, theme::kRaisedCard);
    const bool sorted = section == sortIndicatorSection();
    const QString name = model()->headerData(section, Qt::Horizontal).toString();
    QRect line(rect.left(), rect.top() + 4, rect.width() - kCellPadding, fontMetrics().height());
    if (model()->headerData(section, Qt::Horizontal, Qt::TextAlignmentRole).isValid())
      line.setWidth(kWordIndent + fontMetrics().horizontalAdvance(name));
    painter->setPen(sorted ? theme::kAccentText : theme::kText);
    painter->drawText(line, Qt::AlignRight | Qt::AlignVCenter, name);
    if (sorted) {
      const double up = sortIndicatorOrder() == Qt::AscendingOrder ? 1 : -1;
      const QPointF middle(line.right() - fontMetrics().horizontalAdvance(name) - 7,
                           QRectF(line).center().y());
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(QPen(theme::kAccentText, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
      painter->drawPolyline(QPolygonF({{-3, 1.5 * up}, {0, -1.5 * up}, {3, 1.5 * up}}).translated(middle));
    }
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.88);
    painter->setFont(small);
    painter->setPen(theme::kDimText);
    const QString note = model()->headerData(section, Qt::Horizontal, kNoteRole).toString();
    painter->drawText(line.translated(0, line.height() - 1), Qt::AlignRight | Qt::AlignVCenter,
                      QFontMetrics(small).elidedText(note, Qt::ElideRight, line.width() - 4));
  }
};

}  // namespace

class RowList::Model : public QAbstractTableModel {
 public:
  Model(const ObjectTable& table, QObject* parent) : QAbstractTableModel(parent), table_(table) {}

  void present(std::vector<ColumnFace> faces) {
    beginResetModel();
    faces_ = std::move(faces);
    endResetModel();
  }
  void setDots(std::string column, std::function<QColor(std::uint32_t)> colour_of) {
    dotted_ = std::move(column);
    dot_of_ = std::move(colour_of);
  }
  bool isDotted(const std::string& column) const { return dot_of_ && column == dotted_; }
  const Table::Column& columnAt(int section) const { return table_.table().columns[faces_[section].index]; }

  int rowCount(const QModelIndex& /*parent*/ = {}) const override {
    return static_cast<int>(table_.rows().size());
  }
  int columnCount(const QModelIndex& /*parent*/ = {}) const override {
    return static_cast<int>(faces_.size());
  }

  QVariant data(const QModelIndex& index, int role) const override {
    const std::uint32_t row = table_.rows()[index.row()];
    const Table::Column& column = columnAt(index.column());
    if (role == Qt::DisplayRole) return textOfCell(column, faces_[index.column()], row);
    if (role == Qt::ToolTipRole && column.words.empty()) return qString(formatNumber(column.values[row]));
    if (role == Qt::BackgroundRole && table_.isSelected(row)) return theme::kLit;
    if (role == Qt::BackgroundRole && index.row() % 2 == 1) return theme::kStripe;
    if (role == Qt::DecorationRole && isDotted(column.name)) return dot_of_(row);
    if (role == Qt::TextAlignmentRole && isDotted(column.name)) return int{Qt::AlignLeft};
    if (role == Qt::DecorationRole && column.name == "label" && table_.hasPlaces())
      return theme::colourOf(table_.colourOf(row));
    return {};
  }

  QVariant headerData(int section, Qt::Orientation orientation, int role) const override {
    if (orientation != Qt::Horizontal || section >= columnCount()) return {};
    if (role == Qt::DisplayRole) return qString(columnAt(section).name);
    if (role == Qt::ToolTipRole) return tr("Click to sort");
    if (role == Qt::TextAlignmentRole && isDotted(columnAt(section).name)) return int{Qt::AlignLeft};
    return role == kNoteRole ? faces_[section].note : QVariant();
  }

 private:
  const ObjectTable& table_;
  std::vector<ColumnFace> faces_;
  std::string dotted_;
  std::function<QColor(std::uint32_t)> dot_of_;
};

RowList::RowList(ObjectTable& table, QWidget* parent)
    : QTableView(parent), table_(table), model_(new Model(table, this)) {
  setObjectName("rows");
  setAccessibleName(tr("Table"));
  setHorizontalHeader(new TwoLineHeader(this));
  setModel(model_);
  setItemDelegate(new CellPainter(this));
  setFrameShape(NoFrame);
  setShowGrid(false);
  setSelectionMode(NoSelection);
  setTabKeyNavigation(false);
  setHorizontalScrollMode(ScrollPerPixel);
  setMinimumHeight(110);
  verticalHeader()->hide();
  verticalHeader()->setMinimumSectionSize(1);
  verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7);

  connect(horizontalHeader(), &QHeaderView::sectionClicked, this, &RowList::sortBySection);
  for (const auto signal : {&ObjectTable::selectionChanged, &ObjectTable::coloursChanged})
    connect(&table_, signal, this, [this] { viewport()->update(); });
}

void RowList::present(std::vector<ColumnFace> faces) {
  const QPoint scrolled(horizontalScrollBar()->value(), verticalScrollBar()->value());
  model_->present(std::move(faces));
  anchor_ = last_chosen_ = -1;
  fitColumns();
  updateGeometries();
  horizontalScrollBar()->setValue(scrolled.x());
  verticalScrollBar()->setValue(scrolled.y());
}

// Qt would ask for a thousand cells of each column.
void RowList::fitColumns() {
  constexpr int kLinesLookedAt = 8;
  const int lines = model_->rowCount();
  int sorted = -1;
  for (int section = 0; section < model_->columnCount(); ++section) {
    const std::string& name = model_->columnAt(section).name;
    if (name == table_.order().column) sorted = section;
    qsizetype letters = 4;
    for (int part = 0; lines > 0 && part <= kLinesLookedAt; ++part) {
      const int line = static_cast<int>(Index{lines - 1} * part / kLinesLookedAt);
      letters = std::max(letters, model_->index(line, section).data().toString().size() + 1);
    }
    const int for_cells = static_cast<int>(letters) * fontMetrics().horizontalAdvance('0') +
                          (name == "label" || model_->isDotted(name) ? kMarkRoom + kCellPadding : 0);
    const int for_name = fontMetrics().horizontalAdvance(qString(name)) + kMarkRoom;
    setColumnWidth(section, std::max(for_cells, for_name) + kCellPadding + 2);
  }
  horizontalHeader()->setSortIndicator(sorted,
                                       table_.order().descending ? Qt::DescendingOrder : Qt::AscendingOrder);
  horizontalHeader()->viewport()->update();
}

void RowList::sortBySection(int section) {
  const std::string name = model_->columnAt(section).name;
  table_.sort({name, name == table_.order().column && !table_.order().descending});
  scrollToTop();
}

void RowList::setPlaceholder(const QString& text) {
  if (std::exchange(placeholder_, text) != text) viewport()->update();
}

void RowList::setDots(std::string column, std::function<QColor(std::uint32_t)> colour_of) {
  model_->setDots(std::move(column), std::move(colour_of));
}

void RowList::reveal(std::uint32_t row) {
  const Rows& rows = table_.rows();
  const auto line = static_cast<int>(std::ranges::find(rows, row) - rows.begin());
  if (line == std::ssize(rows)) return;
  anchor_ = last_chosen_ = line;
  const int page = verticalScrollBar()->pageStep();
  const int top = verticalScrollBar()->value();
  if (line < top || line >= top + page) verticalScrollBar()->setValue(line - page / 2);
}

void RowList::choose(int line, Qt::KeyboardModifiers modifiers) {
  const Rows& rows = table_.rows();
  last_chosen_ = line;
  if (modifiers.testFlag(Qt::ShiftModifier) && anchor_ >= 0) {
    table_.select(
        Rows(rows.begin() + std::min(anchor_, line), rows.begin() + std::max(anchor_, line) + 1),
        modifiers.testFlag(Qt::ControlModifier) ? ObjectTable::Pick::Add : ObjectTable::Pick::Replace);
  } else {
    anchor_ = line;
    table_.select({rows[line]}, pickFor(modifiers));
  }
  if (table_.isSelected(rows[line])) emit rowChosen(rows[line], false);
}

void RowList::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const int line = rowAt(event->position().toPoint().y());
  if (line < 0) return table_.select({});
  choose(line, event->modifiers());
}

void RowList::mouseMoveEvent(QMouseEvent* event) {
  const int line = rowAt(event->position().toPoint().y());
  if (event->buttons() == Qt::LeftButton && anchor_ >= 0 && line >= 0 && line != last_chosen_)
    choose(line, event->modifiers() | Qt::ShiftModifier);
}

void RowList::mouseDoubleClickEvent(QMouseEvent* event) {
  const int line = rowAt(event->position().toPoint().y());
  if (event->button() != Qt::LeftButton || line < 0) return;
  if (event->modifiers() != Qt::NoModifier) return choose(line, event->modifiers());
  emit rowChosen(table_.rows()[line], true);
}

void RowList::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::SelectAll)) return table_.select(table_.rows());
  const int last = model_->rowCount() - 1;
  const int page = verticalScrollBar()->pageStep();
  const std::initializer_list<std::pair<int, int>> moves = {{Qt::Key_Up, last_chosen_ - 1},
                                                            {Qt::Key_Down, last_chosen_ + 1},
                                                            {Qt::Key_PageUp, last_chosen_ - page},
                                                            {Qt::Key_PageDown, last_chosen_ + page},
                                                            {Qt::Key_Home, 0},
                                                            {Qt::Key_End, last}};
  const auto* move = std::ranges::find(moves, event->key(), &std::pair<int, int>::first);
  // The other keys are for the image.
  if (move == moves.end() || last < 0) return event->ignore();
  const int line = std::clamp(move->second, 0, last);
  verticalScrollBar()->setValue(std::clamp(verticalScrollBar()->value(), line - std::max(page, 1) + 1, line));
  choose(line, event->modifiers() & Qt::ShiftModifier);
}

void RowList::contextMenuEvent(QContextMenuEvent* event) {
  const QModelIndex cell = indexAt(event->pos());
  if (!cell.isValid()) return;
  const std::uint32_t row = table_.rows()[cell.row()];
  if (!table_.isSelected(row)) choose(cell.row(), {});
  const Table::Column& column = model_->columnAt(cell.column());
  emit menuRequested(event->globalPos(), column.name, column.words.empty() ? column.values[row] : NAN);
}

void RowList::paintEvent(QPaintEvent* event) {
  QTableView::paintEvent(event);
  if (!table_.rows().empty()) return;
  QPainter painter(viewport());
  painter.setPen(theme::kDimText);
  painter.drawText(viewport()->rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                   placeholder_);
}

}  // namespace lamina::ui
