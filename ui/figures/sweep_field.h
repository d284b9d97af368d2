#pragma once

#include <QWidget>
#include <functional>

#include "figure/figure.h"

class QSpinBox;

namespace lamina::ui {

class ChipRow;

/// Whether a montage or a movie is made, along what, and over which range.
class SweepField : public QWidget {
 public:
  using Edited = std::function<void(const std::optional<figure::Sweep>& sweep)>;

  /// `name` is its object name. `extra` goes below the range, and is shown with it.
  SweepField(const QString& name, QWidget* extra, Edited edited);

  /// `lengths` has that of each course, and 1 for one that is not to be offered. `step` is the one in use.
  void present(const std::optional<figure::Sweep>& sweep, const std::array<Index, 3>& lengths, Index step);

 private:
  QSpinBox* makeNumber(const QString& name, const QString& prefix, const QString& tip,
                       void (*set)(figure::Sweep& sweep, Index value));

  Edited edited_;
  std::optional<figure::Sweep> sweep_;
  ChipRow* courses_;
  QWidget* details_;
  QSpinBox* first_;
  QSpinBox* last_;
  QSpinBox* step_;
};

}  // namespace lamina::ui
