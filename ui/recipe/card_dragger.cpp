#include "ui/recipe/card_dragger.h"

#include <QPainter>
#include <QScrollArea>
#include <QScrollBar>

#include "ui/recipe/card.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

constexpr int kScrollZone = 24;
constexpr int kScrollIntervalMs = 20;

}  // namespace

CardDragger::CardDragger(QScrollArea& area, std::vector<Card*> cards, int from, const QPoint& grip)
    : QWidget(area.viewport()),
      area_(area),
      cards_(std::move(cards)),
      from_(from),
      grip_y_(grip.y()),
      picture_(cards_.at(from)->grab(cards_.at(from)->headerRect())) {
  setAttribute(Qt::WA_TransparentForMouseEvents);
  setGeometry(area.viewport()->rect());
  startTimer(kScrollIntervalMs);
  show();
}

void CardDragger::follow(const QPoint& screen_position) {
  pointer_y_ = mapFromGlobal(screen_position).y();
  update();
}

int CardDragger::to() const {
  return gap() > from_ ? gap() - 1 : gap();
}

QRect CardDragger::areaOf(int index) const {
  return cards_[index]->geometry().translated(area_.widget()->pos());
}

int CardDragger::gap() const {
  int above = 0;
  while (above < std::ssize(cards_) && areaOf(above).center().y() < pointer_y_) ++above;
  return above;
}

void CardDragger::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const QRect home = areaOf(from_);
  painter.setOpacity(0.7);
  painter.fillRect(home, palette().window());
  painter.setOpacity(0.9);
  painter.drawPixmap(home.left(), pointer_y_ - grip_y_, picture_);

  if (to() == from_) return;
  const int y = to() < from_ ? areaOf(to()).top() - 2 : areaOf(to()).bottom() + 3;
  painter.setOpacity(1);
  painter.setPen(QPen(theme::kAccentText, 3, Qt::SolidLine, Qt::RoundCap));
  painter.drawLine(home.left() + 2, y, home.right() - 2, y);
}

void CardDragger::timerEvent(QTimerEvent* /*event*/) {
  const int beyond = std::min(0, pointer_y_ - kScrollZone) + std::max(0, pointer_y_ - height() + kScrollZone);
  area_.verticalScrollBar()->setValue(area_.verticalScrollBar()->value() + beyond / 2);
  update();
}

}  // namespace lamina::ui
