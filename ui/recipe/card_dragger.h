#pragma once

#include <QWidget>
#include <vector>

class QScrollArea;

namespace lamina::ui {

class Card;

/// Lies over the list while a card is dragged. It shows the card at the pointer and the gap where it would
/// land, and scrolls when the pointer is near an edge.
class CardDragger : public QWidget {
 public:
  /// `grip` is where the card was taken, in its own coordinates.
  CardDragger(QScrollArea& area, std::vector<Card*> cards, int from, const QPoint& grip);

  void follow(const QPoint& screen_position);
  /// The index that the card would have if it were dropped now.
  int to() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void timerEvent(QTimerEvent* event) override;

 private:
  QRect areaOf(int index) const;
  /// How many cards are above the pointer.
  int gap() const;

  QScrollArea& area_;
  std::vector<Card*> cards_;
  int from_;
  int grip_y_;
  QPixmap picture_;
  int pointer_y_ = 0;
};

}  // namespace lamina::ui
