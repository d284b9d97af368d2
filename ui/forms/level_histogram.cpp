#include "ui/forms/level_histogram.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "figure/look/colour_maps.h"
#include "figure/look/limits.h"
#include "ui/forms/slider_scale.h"
#include "ui/text.h"
#include "ui/theme/theme.h"
#include "ui/view/histogram_heights.h"

namespace lamina::ui {

LevelHistogram::LevelHistogram(std::function<void(double)> moved, std::function<void(bool)> dragged,
                               QWidget* parent)
    : QWidget(parent), moved_(std::move(moved)), dragged_(std::move(dragged)) {
  setObjectName("levels");
  setAccessibleName(tr("Threshold on the histogram"));
  setToolTip(tr("The values that the step is given, on a logarithmic scale.\nDrag to set the threshold."));
  setCursor(Qt::SizeHorCursor);
  setFixedHeight(76);
}

void LevelHistogram::present(std::shared_ptr<const Histogram> histogram, std::optional<double> level,
                             bool below) {
  if (histogram == histogram_ && level == level_ && below == below_) return;
  histogram_ = std::move(histogram);
  level_ = level;
  below_ = below;
  if (histogram_) domain_ = fullRange(*histogram_);
  update();
}

QRectF LevelHistogram::plot() const {
  return QRectF(rect()).adjusted(8, 8, -8, -8);
}

double LevelHistogram::xOf(double value) const {
  const double fraction = (value / 2 - domain_.low / 2) / (domain_.high / 2 - domain_.low / 2);
  return plot().left() + plot().width() * std::clamp(fraction, 0.0, 1.0);
}

void LevelHistogram::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kField);
  painter.drawRoundedRect(rect(), 5, 5);
  if (!histogram_) return;
  painter.setRenderHint(QPainter::Antialiasing, false);
  const QRectF area = plot();
  const QColor lit = theme::colourOf(kMaskColour).darker(118);
  double x = area.left();
  for (const double height : histogramHeights(*histogram_, domain_, static_cast<int>(area.width()))) {
    const bool taken = level_ && (x >= xOf(*level_)) != below_;
    painter.fillRect(QRectF(x++, area.bottom() - height * area.height(), 1, height * area.height()),
                     taken ? lit : theme::kFaintText);
  }
  if (level_) paintLevel(painter, *level_);
}

void LevelHistogram::paintLevel(QPainter& painter, double level) const {
  const QRectF area = plot();
  const double x = std::round(xOf(level));
  painter.fillRect(QRectF(x - 1, area.top() - 3, 2, area.height() + 3), theme::kText);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme::kField, 1.2));
  painter.setBrush(theme::kText);
  painter.drawRoundedRect(QRectF(x - 4.5, area.bottom() - 9, 9, 15), 3, 3);

  const QString text = qString(formatNumber(level, 6));
  QRectF tag(x + 4, area.top() - 4, fontMetrics().horizontalAdvance(text) + 8, fontMetrics().height());
  if (tag.right() > width()) tag.moveRight(x - 4);
  painter.setBrush(theme::kField);
  painter.drawRoundedRect(tag, 3, 3);
  painter.setPen(theme::kText);
  painter.drawText(tag, Qt::AlignCenter, text);
}

void LevelHistogram::setDragging(bool dragging) {
  if (std::exchange(dragging_, dragging) != dragging) dragged_(dragging);
}

void LevelHistogram::mousePressEvent(QMouseEvent* event) {
  if (!histogram_ || event->button() != Qt::LeftButton) return;
  setDragging(true);
  if (!level_ || std::abs(event->position().x() - xOf(*level_)) > 5) mouseMoveEvent(event);
}

void LevelHistogram::mouseMoveEvent(QMouseEvent* event) {
  if (!dragging_ || !histogram_) return;
  const double fraction = std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0);
  const double value = std::lerp(domain_.low, domain_.high, fraction);
  // Enough digits to tell one pixel from the next.
  const double digits = std::ceil(std::log10(std::abs(value) / (domain_.high / 500 - domain_.low / 500))) + 1;
  moved_(histogram_->per_value ? std::round(value)
                               : rounded(value, static_cast<int>(std::clamp(digits, 1.0, 15.0))));
}

void LevelHistogram::mouseReleaseEvent(QMouseEvent* /*event*/) {
  setDragging(false);
}

void LevelHistogram::hideEvent(QHideEvent* /*event*/) {
  setDragging(false);
}

}  // namespace lamina::ui
