#include "ui/player.h"

#include "ui/viewer.h"

namespace lamina::ui {

Player::Player(Viewer& viewer, QObject* parent) : QObject(parent), viewer_(viewer) {
  timer_.setTimerType(Qt::PreciseTimer);
  setRate(kDefaultRate);
  connect(&timer_, &QTimer::timeout, this, &Player::advance);
  connect(&viewer_, &Viewer::datasetChanged, this, [this] { play(std::nullopt); });
}

void Player::play(std::optional<Axis> axis) {
  if (axis == axis_) return;
  axis_ = axis;
  viewer_.setPlaying(axis.has_value());
  axis_ ? timer_.start() : timer_.stop();
  emit changed();
}

void Player::setRate(int slices_per_second) {
  timer_.setInterval(1000 / slices_per_second);
}

void Player::advance() {
  if (!axis_ || viewer_.waiting()) return;
  const Axis axis = *axis_;
  const Axes axes = viewer_.axes();
  if (axes.length(axis) < 2) return play(std::nullopt);
  viewer_.moveTo(axis, (axes.indexIn(viewer_.view(), axis) + 1) % axes.length(axis));
}

}  // namespace lamina::ui
