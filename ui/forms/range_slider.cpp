#include "ui/forms/range_slider.h"

#include <QMouseEvent>
#include <QPainter>
#include <cmath>
#include <utility>

#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

constexpr double kRangeMargin = 8;

}  // namespace

RangeSlider::RangeSlider(std::function<void(Range)> moved, std::function<void(bool)> dragged, QWidget* parent)
    : QWidget(parent), moved_(std::move(moved)), dragged_(std::move(dragged)) {
  setObjectName("range");
  setFixedHeight(16);
}

void RangeSlider::present(Range range, Index length) {
  range_ = range;
  length_ = length;
  update();
}

double RangeSlider::xOf(Index index) const {
  return std::lerp(kRangeMargin, width() - kRangeMargin,
                   static_cast<double>(index) / static_cast<double>(length_));
}

void RangeSlider::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  const double y = height() / 2.0;
  for (const auto& [part, colour] :
       {std::pair{Range{0, length_}, theme::kLine}, std::pair{range_, theme::kAccent}}) {
    painter.setPen(QPen(colour, 4, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(QPointF(xOf(part.begin), y), QPointF(xOf(part.end), y));
  }
  painter.setPen(hasFocus() ? QPen(theme::kAccent, 2) : QPen(theme::knobRim()));
  painter.setBrush(theme::knobFace());
  for (const Index end : {range_.begin, range_.end}) painter.drawEllipse(QPointF(xOf(end), y), 6.5, 6.5);
}

void RangeSlider::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return event->ignore();
  held_ = 2 * event->position().x() < xOf(range_.begin) + xOf(range_.end) ? &Range::begin : &Range::end;
  dragged_(true);
  if (std::abs(event->position().x() - xOf(range_.*held_)) > kRangeMargin) mouseMoveEvent(event);
}

void RangeSlider::mouseMoveEvent(QMouseEvent* event) {
  if (held_ == nullptr) return;
  const double along = (event->position().x() - kRangeMargin) / std::max(1.0, width() - 2 * kRangeMargin);
  const Index index = std::llround(along * static_cast<double>(length_));
  Range range = range_;
  range.*held_ = held_ == &Range::begin ? std::clamp<Index>(index, 0, range.end - 1)
                                        : std::clamp(index, range.begin + 1, length_);
  if (range != range_) moved_(range);
}

void RangeSlider::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  const Index step = divideUp(length_, 100) * (key == Qt::Key_Right || key == Qt::Key_Up ? 1 : -1);
  if (key == Qt::Key_Left || key == Qt::Key_Right) {
    moved_({std::clamp<Index>(range_.begin + step, 0, range_.end - 1), range_.end});
  } else if (key == Qt::Key_Down || key == Qt::Key_Up) {
    moved_({range_.begin, std::clamp(range_.end + step, range_.begin + 1, length_)});
  } else {
    event->ignore();
  }
}

void RangeSlider::mouseReleaseEvent(QMouseEvent* event) {
  if (event->button() == Qt::LeftButton && std::exchange(held_, nullptr) != nullptr) dragged_(false);
}

}  // namespace lamina::ui
