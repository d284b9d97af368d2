#include "ui/commands/command_palette.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListWidget>
#include <QMenu>
#include <QPainter>
#include <QStyledItemDelegate>
#include <algorithm>

#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

enum HitRole : std::uint16_t { kHitIndex = Qt::UserRole, kHitOtherName, kHitPlace };
constexpr int kHitsInView = 10;

int hitHeight(const QFontMetrics& metrics) {
  return metrics.height() + 12;
}

/// The title, then the name that it was found by, and at the right its keys or its menu.
class HitPainter : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {1, hitHeight(option.fontMetrics)};
  }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    if (option.state.testFlag(QStyle::State_Selected)) {
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(Qt::NoPen);
      painter->setBrush(theme::kLit);
      painter->drawRoundedRect(option.rect, 5, 5);
    }
    QRect room = option.rect.adjusted(10, 0, -10, 0);
    const auto write = [&](int role, const QColor& colour, Qt::Alignment side) {
      const QString text =
          option.fontMetrics.elidedText(index.data(role).toString(), Qt::ElideRight, room.width());
      painter->setPen(colour);
      painter->drawText(room, static_cast<int>(Qt::AlignVCenter | side), text);
      return option.fontMetrics.horizontalAdvance(text) + 12;
    };
    room.setRight(room.right() - write(kHitPlace, theme::kDimText, Qt::AlignRight));
    room.setLeft(room.left() + write(Qt::DisplayRole, theme::kText, Qt::AlignLeft));
    write(kHitOtherName, theme::kAccentText, Qt::AlignLeft);
  }
};

}  // namespace

CommandPalette::CommandPalette(const QList<QAction*>& actions, QWidget* window)
    : QFrame(window, Qt::Popup),
      query_(new QLineEdit(this)),
      list_(new QListWidget(this)),
      help_(new Label("help", theme::kDimText, this)) {
  setObjectName("palette");
  setAttribute(Qt::WA_DeleteOnClose);
  collect(actions, {});

  query_->setPlaceholderText(tr("Search for a step or a command, also by its name in Fiji"));
  query_->setTextMargins(5, 4, 5, 4);
  list_->setItemDelegate(new HitPainter(list_));
  list_->setFocusPolicy(Qt::NoFocus);
  list_->setFrameShape(NoFrame);
  list_->viewport()->setAutoFillBackground(false);
  list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  list_->setFixedHeight(kHitsInView * hitHeight(fontMetrics()));
  help_->setWordWrap(true);
  help_->setContentsMargins(10, 0, 10, 0);
  help_->setFixedHeight(3 * fontMetrics().lineSpacing());

  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(8, 8, 8, 8);
  layout->setSpacing(8);
  layout->addWidget(query_);
  layout->addWidget(list_);
  layout->addWidget(help_);
  setFixedSize(fontMetrics().horizontalAdvance('0') * 68, layout->minimumSize().height());

  connect(query_, &QLineEdit::textChanged, this, &CommandPalette::search);
  connect(list_, &QListWidget::itemClicked, this, &CommandPalette::runCurrent);
  connect(list_, &QListWidget::currentRowChanged, this, [this] {
    if (const QAction* action = currentAction()) help_->setText(action->statusTip());
  });
  search();
  move(window->mapToGlobal(QPoint((window->width() - width()) / 2, window->height() / 8)));
  show();
  query_->setFocus();
}

void CommandPalette::collect(const QList<QAction*>& actions, const QString& menu) {
  for (QAction* action : actions) {
    if (!action->isEnabled() || !action->isVisible() || action->iconText().isEmpty()) continue;
    if (const QMenu* submenu = QMenu::menuInAction(action)) {
      collect(submenu->actions(), action->iconText());
    } else if (!action->isSeparator() && !actions_.contains(action)) {
      actions_.push_back(action);
      menus_.push_back(menu);
      commands_.push_back({action->iconText().trimmed(), action->property(kOtherNames).toStringList(),
                           menu + ' ' + action->statusTip()});
    }
  }
}

void CommandPalette::search() {
  list_->clear();
  for (const SearchHit& hit : searchCommands(commands_, query_->text())) {
    const QAction* action = actions_[hit.index];
    if (action == nullptr) continue;
    const QString keys = action->shortcut().toString(QKeySequence::NativeText);
    auto* item = new QListWidgetItem(commands_[hit.index].title, list_);
    item->setData(kHitIndex, hit.index);
    item->setData(kHitOtherName, hit.other_name);
    item->setData(kHitPlace, keys.isEmpty() ? menus_[hit.index] : keys);
  }
  list_->setCurrentRow(0);
  if (list_->count() == 0) help_->setText(tr("No step or command has that name."));
}

QAction* CommandPalette::currentAction() const {
  const QListWidgetItem* item = list_->currentItem();
  return item == nullptr ? nullptr : actions_[item->data(kHitIndex).toInt()].data();
}

void CommandPalette::runCurrent() {
  QAction* action = currentAction();
  if (action == nullptr) return;
  const auto run = [action, name = list_->currentItem()->data(kHitOtherName)] {
    const QPointer<QAction> alive = action;
    action->setProperty(kFoundAs, name);
    action->trigger();
    if (alive != nullptr) alive->setProperty(kFoundAs, {});
  };
  close();
  // The command may open a dialog, which should not run inside an event of a palette that is being deleted.
  QMetaObject::invokeMethod(action, run, Qt::QueuedConnection);
}

void CommandPalette::keyPressEvent(QKeyEvent* event) {
  const auto move_by = [this](int rows) {
    if (list_->count() > 0)
      list_->setCurrentRow(std::clamp(list_->currentRow() + rows, 0, list_->count() - 1));
  };
  switch (event->key()) {
    case Qt::Key_Up:
      return move_by(-1);
    case Qt::Key_Down:
      return move_by(1);
    case Qt::Key_PageUp:
      return move_by(-kHitsInView);
    case Qt::Key_PageDown:
      return move_by(kHitsInView);
    case Qt::Key_Return:
    case Qt::Key_Enter:
      return runCurrent();
    default:
      QFrame::keyPressEvent(event);
  }
}

void CommandPalette::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(theme::kLine);
  painter.setBrush(theme::kCard);
  painter.drawRect(rect().adjusted(0, 0, -1, -1));
  painter.drawLine(0, help_->y() - 5, width(), help_->y() - 5);
}

}  // namespace lamina::ui
