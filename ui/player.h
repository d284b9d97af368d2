#pragma once

#include <QObject>
#include <QTimer>
#include <optional>

#include "ui/view/axes.h"

namespace lamina::ui {

class Viewer;

/// Steps along an axis, round and round. It skips no slice, so slow steps slow it down.
class Player : public QObject {
  Q_OBJECT

 public:
  static constexpr int kDefaultRate = 10;

  explicit Player(Viewer& viewer, QObject* parent = nullptr);

  /// The axis that is being played.
  std::optional<Axis> axis() const { return axis_; }
  /// Nothing stops it.
  void play(std::optional<Axis> axis);
  void setRate(int slices_per_second);

 signals:
  void changed();

 private:
  void advance();

  Viewer& viewer_;
  std::optional<Axis> axis_;
  QTimer timer_;
};

}  // namespace lamina::ui
