#include "ui/forms/slider.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QStyleOption>
#include <QStylePainter>
#include <algorithm>

#include "ui/forms/slider_scale.h"

namespace lamina::ui {
namespace {

/// Half the width of the handle.
constexpr double kHandleReach = 8;
constexpr int kStopsPerPage = 10;

}  // namespace

Slider::Slider(std::function<void(double)> moved, std::function<void(bool)> dragged, QWidget* parent)
    : QAbstractSlider(parent), moved_(std::move(moved)), dragged_(std::move(dragged)) {
  setOrientation(Qt::Horizontal);
  setFocusPolicy(Qt::StrongFocus);
  setAttribute(Qt::WA_Hover);
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setFixedHeight(20);
}

void Slider::present(std::optional<double> number, const Interval& range, bool whole_numbers) {
  if (isSliderDown()) return;
  if (scale_ != std::pair(range, whole_numbers)) {
    scale_ = {range, whole_numbers};
    stops_ = sliderStops(range, whole_numbers);
    setRange(0, static_cast<int>(stops_.size()) - 1);
  }
  number_ = number;
  setValue(number ? static_cast<int>(std::ranges::lower_bound(stops_, *number) - stops_.begin()) : 0);
  update();
}

void Slider::stepBy(int stops) {
  if (!number_) return moveTo(0);
  if (stops > 0 ? *number_ >= stops_.back() : *number_ <= stops_.front()) return;
  const auto from = stops > 0 ? std::ranges::upper_bound(stops_, *number_) - stops_.begin() - 1
                              : std::ranges::lower_bound(stops_, *number_) - stops_.begin();
  moveTo(static_cast<int>(from) + stops);
}

void Slider::setDragging(bool dragging) {
  if (isSliderDown() == dragging) return;
  setSliderDown(dragging);
  dragged_(dragging);
}

void Slider::moveTo(int stop) {
  setValue(stop);
  const double number = stops_.at(value());
  if (std::exchange(number_, number) != number) moved_(number);
}

void Slider::moveToPixel(double x) {
  moveTo(qRound((x - kHandleReach) / std::max(1.0, width() - 2 * kHandleReach) * maximum()));
}

double Slider::handleX() const {
  return kHandleReach + (width() - 2 * kHandleReach) * value() / std::max(1, maximum());
}

void Slider::paintEvent(QPaintEvent* /*event*/) {
  QStyleOptionSlider option;
  option.initFrom(this);
  option.state.setFlag(QStyle::State_Enabled, number_.has_value());
  option.orientation = Qt::Horizontal;
  option.maximum = maximum();
  option.sliderPosition = value();
  QStylePainter(this).drawComplexControl(QStyle::CC_Slider, option);
}

void Slider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return event->ignore();
  const double offset = event->position().x() - handleX();
  const bool on_handle = number_ && std::abs(offset) <= kHandleReach;
  grip_offset_ = on_handle ? offset : 0;
  setDragging(true);
  if (!on_handle) moveToPixel(event->position().x());
}

void Slider::mouseMoveEvent(QMouseEvent* event) {
  if (isSliderDown()) moveToPixel(event->position().x() - grip_offset_);
}

void Slider::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton) setDragging(false);
}

void Slider::keyPressEvent(QKeyEvent* event) {
  const int all = maximum() + 1;
  const std::initializer_list<std::pair<int, int>> moves = {{Qt::Key_Right, 1},
                                                            {Qt::Key_Left, -1},
                                                            {Qt::Key_Up, 1},
                                                            {Qt::Key_Down, -1},
                                                            {Qt::Key_PageUp, kStopsPerPage},
                                                            {Qt::Key_PageDown, -kStopsPerPage},
                                                            {Qt::Key_End, all},
                                                            {Qt::Key_Home, -all}};
  const auto* move = std::ranges::find(moves, event->key(), &std::pair<int, int>::first);
  if (move == moves.end()) return event->ignore();
  setDragging(true);
  stepBy(move->second);
}

void Slider::keyReleaseEvent(QKeyEvent* event) {
  const bool button_held = QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
  if (!event->isAutoRepeat() && !button_held) setDragging(false);
  event->ignore();
}

void Slider::focusOutEvent(QFocusEvent* event) {
  setDragging(false);
  QAbstractSlider::focusOutEvent(event);
}

void Slider::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

}  // namespace lamina::ui
