#pragma once

#include <QWidget>
#include <vector>

#include "ui/view/axes.h"

class QLabel;
class QSlider;
class QToolButton;

namespace lamina::ui {

class Player;
class Viewer;

/// A named slider, with a play button, for each axis that has more than one position.
class AxisBar : public QWidget {
 public:
  AxisBar(Viewer& viewer, Player& player);

 protected:
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Row {
    Axis axis;
    QToolButton* play;
    QLabel* name;
    QSlider* slider;
    QLabel* count;
    QLabel* meaning;

    std::array<QWidget*, 5> widgets() const;
  };

  Row makeRow(Axis axis);
  void arrange();
  void refresh();
  void refreshButtons();

  Viewer& viewer_;
  Player& player_;
  std::vector<Row> rows_;
  std::vector<const Row*> arranged_;
  int rows_in_line_ = 0;
};

}  // namespace lamina::ui
