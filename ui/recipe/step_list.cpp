#include "ui/recipe/step_list.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QScopedValueRollback>

#include <QTimer>
#include <algorithm>

#include "ui/recipe/card_dragger.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// The scroll bar is always there, as the margin on the right, so the cards keep their width.
constexpr int kListMargin = theme::kScrollBarWidth;

bool isOneOf(const QKeyEvent& event, std::initializer_list<int> keys) {
  return (event.modifiers() & ~Qt::KeypadModifier) == 0 && std::ranges::count(keys, event.key()) > 0;
}

}  // namespace

StepList::StepList(RecipeDocument& document, StepCard::Listener listener, QWidget* footer, QWidget* parent)
    : QScrollArea(parent), document_(document), listener_(std::move(listener)), footer_(footer) {
  setFrameShape(NoFrame);
  setFocusPolicy(Qt::NoFocus);
  setWidgetResizable(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

  setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);

  auto* content = new QWidget;
  content->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  source_ = new Card(content);
  source_->setObjectName("source");
  source_->setToolTip(tr("Click to see the stack before any step"));
  column_ = new QVBoxLayout(content);
  column_->setContentsMargins(kListMargin, 0, 0, kListMargin);
  column_->setSpacing(4);
  column_->addWidget(source_);
  column_->addWidget(footer_);
  column_->addStretch(1);
  setWidget(content);
  source_->installEventFilter(this);

  connect(&document, &RecipeDocument::recipeChanged, this, &StepList::refresh);
  connect(&document, &RecipeDocument::selectionChanged, this, &StepList::refresh);
  connect(&document, &RecipeDocument::statusChanged, this, &StepList::refresh);
  connect(&document, &RecipeDocument::dragEnded, this, &StepList::refresh);
  refresh();
}

StepList::~StepList() {
  // A field that loses the keyboard as it is destroyed must find nobody to tell.
  refreshing_ = true;
  for (StepCard* card : cards_) card->retire();
  delete takeWidget();
}

void StepList::focusForm() {
  if (document_.selected() != RecipeDocument::kSource) cards_[document_.selected()]->focusForm();
}

Card& StepList::cardAt(int index) const {
  return index == RecipeDocument::kSource ? *source_ : *cards_.at(index);
}

void StepList::refresh() {
  if (refreshing_) return;
  const QScopedValueRollback guard(refreshing_, true);
  const bool had_keyboard = isAncestorOf(QApplication::focusWidget());
  // A list that got shorter would scroll, and take the slider away from the pointer.
  widget()->setMinimumHeight(document_.isDragging() ? widget()->height() : 0);

  const bool rearranged = ids_ != document_.stepIds();
  if (rearranged) arrangeCards();
  presentSource();
  for (int i = 0; i < std::ssize(cards_); ++i) cards_[i]->present(i);

  Card& selected = cardAt(document_.selected());
  if (std::exchange(selected_, &selected) != &selected || rearranged) {
    // Tab enters the list at the selected card, and the arrow keys lead to the others.
    for (int i = RecipeDocument::kSource; i < std::ssize(cards_); ++i) {
      cardAt(i).setFocusPolicy(i == document_.selected() ? Qt::StrongFocus : Qt::ClickFocus);
    }
    if (had_keyboard && !selected.isAncestorOf(QApplication::focusWidget())) selected.setFocus();
    QTimer::singleShot(0, this, &StepList::followSelection);
  }
  if (!document_.isDragging()) chainTabOrder();
}

void StepList::arrangeCards() {
  stopDragging();
  std::vector<StepCard*> cards;
  for (const RecipeDocument::StepId id : document_.stepIds()) {
    const auto old = std::ranges::find(ids_, id);
    StepCard* card = old == ids_.end() ? new StepCard(document_, listener_, widget())
                                       : std::exchange(cards_[old - ids_.begin()], nullptr);
    card->setObjectName(QString("step-%1").arg(cards.size()));
    card->installEventFilter(this);
    cards.push_back(card);
    column_->removeWidget(card);
    column_->insertWidget(static_cast<int>(cards.size()), card);
  }
  for (StepCard* gone : std::exchange(cards_, cards)) {
    if (gone == nullptr) continue;
    gone->removeEventFilter(this);
    gone->retire();
    gone->setObjectName({});
    column_->removeWidget(gone);
    gone->deleteLater();
  }
  ids_ = document_.stepIds();
}

void StepList::presentSource() {
  const RecipeStatus& status = document_.status();
  source_->setFace(
      {.title = tr("Source"),
       .subtitle = status.source ? QString::fromStdString(status.source_name) : tr("No stack is open"),
       .selected = document_.selected() == RecipeDocument::kSource});
}

void StepList::followSelection() {
  // Each level of the layout hears of a new form in a round of its own.
  for (int level = 0; level < 4; ++level) QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
  const QRect card = cardAt(document_.selected()).geometry();
  ensureVisible(0, card.bottom(), 0, kListMargin);
  ensureVisible(0, card.top(), 0, kListMargin);
}

void StepList::chainTabOrder() {
  QWidget* last = source_;
  const auto append = [&](QWidget* next) {
    if (next->focusPolicy() == Qt::NoFocus || next->window() != window()) return;
    setTabOrder(last, next);
    last = next;
  };
  for (StepCard* card : cards_) {
    append(card);
    std::ranges::for_each(card->findChildren<QWidget*>(), append);
  }
  append(footer_);
}

bool StepList::event(QEvent* event) {
  // The window steps through the stack with the same keys, but a control that has the keyboard comes first.
  if (event->type() == QEvent::ShortcutOverride) {
    const auto& key = *static_cast<QKeyEvent*>(event);
    const bool on_card = dynamic_cast<Card*>(QApplication::focusWidget()) != nullptr;
    if (isOneOf(key, {Qt::Key_Up, Qt::Key_Down, Qt::Key_Home, Qt::Key_End, Qt::Key_Return, Qt::Key_Enter}) ||
        (!on_card &&
         isOneOf(key, {Qt::Key_Left, Qt::Key_Right, Qt::Key_PageUp, Qt::Key_PageDown, Qt::Key_Space})) ||
        (dragger_ && key.key() == Qt::Key_Escape)) {
      event->accept();
      return true;
    }
  }
  return QScrollArea::event(event);
}

bool StepList::eventFilter(QObject* watched, QEvent* event) {
  const auto card = std::ranges::find(cards_, watched);
  if (watched != source_ && card == cards_.end()) return QScrollArea::eventFilter(watched, event);
  const int index = watched == source_ ? RecipeDocument::kSource : static_cast<int>(card - cards_.begin());
  switch (event->type()) {
    case QEvent::MouseButtonPress:
    case QEvent::MouseButtonDblClick:
    case QEvent::MouseMove:
    case QEvent::MouseButtonRelease:
      return handleMouse(index, *static_cast<QMouseEvent*>(event));
    case QEvent::KeyPress:
      return handleKey(*static_cast<QKeyEvent*>(event));
    case QEvent::ContextMenu:
      document_.select(index);
      if (watched != source_) listener_.menu(static_cast<QContextMenuEvent*>(event)->globalPos());
      return true;
    default:
      return false;
  }
}

bool StepList::handleMouse(int index, const QMouseEvent& event) {
  const QPoint position = event.position().toPoint();
  if (event.type() == QEvent::MouseMove) {
    if (!press_ || index == RecipeDocument::kSource) return false;
    if (!dragger_ && (position - *press_).manhattanLength() >= QApplication::startDragDistance()) {
      dragger_ = std::make_unique<CardDragger>(*this, std::vector<Card*>(cards_.begin(), cards_.end()), index,
                                               *press_);
      viewport()->setCursor(Qt::ClosedHandCursor);
    }
    if (dragger_) dragger_->follow(event.globalPosition().toPoint());
    return true;
  }
  if (event.button() != Qt::LeftButton) return false;
  if (event.type() != QEvent::MouseButtonRelease) {
    const bool on_form = index != RecipeDocument::kSource && cards_[index]->showsForm() &&
                         !cardAt(index).headerRect().contains(position);
    if (!on_form) press_ = position;
    return true;
  }
  // A card is selected only when the button comes up, since its form would move the others during a drag.
  const bool clicked = press_ && !dragger_;
  const int target = dragger_ ? dragger_->to() : index;
  stopDragging();
  if (clicked) document_.select(index);
  if (target != index) document_.moveStep(index, target);
  return true;
}

bool StepList::handleKey(const QKeyEvent& event) {
  if (event.key() == Qt::Key_Escape) {
    stopDragging();
    cardAt(document_.selected()).setFocus();
    return true;
  }
  if (dynamic_cast<Card*>(QApplication::focusWidget()) == nullptr) return false;
  if (isOneOf(event, {Qt::Key_Up, Qt::Key_Down})) {
    document_.select(document_.selected() + (event.key() == Qt::Key_Up ? -1 : 1));
  } else if (isOneOf(event, {Qt::Key_Home, Qt::Key_End})) {
    document_.select(event.key() == Qt::Key_Home ? RecipeDocument::kSource : document_.stepCount());
  } else if (isOneOf(event, {Qt::Key_Return, Qt::Key_Enter})) {
    focusForm();
  } else {
    return false;
  }
  return true;
}

void StepList::stopDragging() {
  press_.reset();
  dragger_.reset();
  viewport()->unsetCursor();
}

}  // namespace lamina::ui
