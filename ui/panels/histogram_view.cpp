#include "ui/panels/histogram_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <algorithm>
#include <cmath>

#include "figure/look/limits.h"
#include "ops/shade.h"
#include "ui/theme/theme.h"
#include "ui/view/histogram_heights.h"

namespace lamina::ui {
namespace {

constexpr double kColourBarHeight = 7;

}  // namespace

HistogramView::HistogramView(QWidget* parent) : QWidget(parent) {
  setAccessibleName(tr("Histogram"));
  setToolTip(
      tr("The values of the whole stack, on a logarithmic scale.\nDrag the limits to change the contrast."));
  setCursor(Qt::SizeHorCursor);
  setFixedHeight(92);
}

void HistogramView::display(std::shared_ptr<const Histogram> histogram, const Shading& shading) {
  if (histogram == histogram_ && shading == shading_) return;
  histogram_ = std::move(histogram);
  shading_ = shading;
  fitDomain();
}

void HistogramView::fitDomain() {
  if (histogram_ && dragged_ == nullptr) {
    const Interval values = fullRange(*histogram_);
    domain_ = {std::min(values.low, shading_.range.low), std::max(values.high, shading_.range.high)};
  }
  update();
}

QRectF HistogramView::plot() const {
  return QRectF(rect()).adjusted(8, 8, -8, -kColourBarHeight - 9);
}

// Values are halved first, since the widest range of doubles has no finite length.
double HistogramView::xOf(double value) const {
  return plot().left() +
         plot().width() * ((value / 2 - domain_.low / 2) / (domain_.high / 2 - domain_.low / 2));
}

double HistogramView::valueAt(double x) const {
  return std::lerp(domain_.low, domain_.high, (x - plot().left()) / plot().width());
}

void HistogramView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme::kField);
  painter.drawRoundedRect(rect(), 5, 5);
  if (!histogram_) return;
  if (!isEnabled()) painter.setOpacity(0.35);
  paintCounts(painter);
  if (!isEnabled()) return;
  paintColours(painter);
  paintLimits(painter);
}

void HistogramView::paintCounts(QPainter& painter) const {
  const QRectF area = plot();
  const QColor tint = theme::colourOf(shading_.colours[160]);
  const QColor inside = QColor::fromHslF(tint.hslHueF(), tint.hslSaturationF() * 0.42F, 0.52F);
  QColor outside = inside;
  outside.setAlphaF(0.4F);
  double x = area.left();
  for (const double height : histogramHeights(*histogram_, domain_, static_cast<int>(area.width()))) {
    const bool within = x + 1 >= xOf(shading_.range.low) && x <= xOf(shading_.range.high);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(QRectF(x++, area.bottom() - height * area.height(), 1, height * area.height()),
                     within ? inside : outside);
  }
  painter.setRenderHint(QPainter::Antialiasing);
}

void HistogramView::paintColours(QPainter& painter) const {
  const QRectF area = plot();
  const Contrast contrast = Contrast::of(shading_);
  QImage bar(std::max(1, static_cast<int>(area.width())), 1, QImage::Format_RGB32);
  for (int x = 0; x < bar.width(); ++x) {
    bar.setPixel(x, 0, packPixel(shading_.colours[contrast.entryFor(valueAt(area.left() + x + 0.5))]));
  }
  painter.drawImage(QRectF(area.left(), area.bottom() + 2, area.width(), kColourBarHeight), bar);
}

void HistogramView::paintLimits(QPainter& painter) const {
  const QRectF area = plot();
  const double low = std::round(xOf(shading_.range.low));
  const double high = std::round(xOf(shading_.range.high));
  QPolygonF curve;
  constexpr int kCurveSteps = 48;
  for (int step = 0; step <= kCurveSteps; ++step) {
    const double along = static_cast<double>(step) / kCurveSteps;
    curve << QPointF(std::lerp(low, high, along),
                     area.bottom() - std::pow(along, shading_.gamma) * area.height());
  }
  painter.setPen(QPen(QColor(255, 255, 255, 110), 1));
  painter.drawPolyline(curve);
  for (const double x : {low, high}) {
    painter.fillRect(QRectF(x - 0.5, area.top(), 1, area.height()), theme::kText);
    painter.setPen(QPen(theme::kField, 1.2));
    painter.setBrush(theme::kText);
    painter.drawRoundedRect(QRectF(x - 4, area.bottom() - 2, 8, kColourBarHeight + 8), 3, 3);
  }
}

void HistogramView::mousePressEvent(QMouseEvent* event) {
  if (!histogram_ || event->button() != Qt::LeftButton) return;
  const double middle = (xOf(shading_.range.low) + xOf(shading_.range.high)) / 2;
  dragged_ = event->position().x() < middle ? &Interval::low : &Interval::high;
  if (std::abs(event->position().x() - xOf(shading_.range.*dragged_)) > 5) mouseMoveEvent(event);
}

void HistogramView::mouseMoveEvent(QMouseEvent* event) {
  if (dragged_ == nullptr || !histogram_) return;
  const double value = valueAt(std::clamp(event->position().x(), plot().left(), plot().right()));
  Interval range = shading_.range;
  range.*dragged_ = histogram_->per_value ? std::round(value) : value;
  // A limit stops short of the other.
  const double least_length = histogram_->per_value ? 1 : valueAt(1) - valueAt(0);
  if (dragged_ == &Interval::low) {
    range.low = std::min(range.low, range.high - least_length);
  } else {
    range.high = std::max(range.high, range.low + least_length);
  }
  if (range.low < range.high) emit limitsDragged(range);
}

void HistogramView::mouseReleaseEvent(QMouseEvent* /*event*/) {
  dragged_ = nullptr;
  fitDomain();
}

}  // namespace lamina::ui
