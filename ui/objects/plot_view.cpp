#include "ui/objects/plot_view.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "ui/forms/slider_scale.h"
#include "ui/text.h"
#include "ui/theme/theme.h"

namespace lamina::ui {
namespace {

/// More points than this are drawn as a cloud of pixels.
constexpr std::size_t kMostDots = 2000;

QString textOfTick(double value) {
  if (std::abs(value) >= 1e6 && std::abs(value) < 1e9) return qString(formatNumber(value / 1e6, 6)) + "M";
  if (std::abs(value) >= 1e4 && std::abs(value) < 1e6) return qString(formatNumber(value / 1e3, 6)) + "k";
  return qString(formatNumber(value, 6));
}

}  // namespace

PlotView::PlotView(ObjectTable& table, QWidget* parent) : QWidget(parent), table_(table) {
  setObjectName("plot");
  setAccessibleName(tr("Plot"));
  setToolTip(tr("Click or drag to select. With Ctrl, the selection grows."));
  setFocusPolicy(Qt::ClickFocus);
  setCursor(Qt::CrossCursor);
  setMinimumHeight(110);
  connect(&table_, &ObjectTable::rowsChanged, this, &PlotView::invalidate);
  connect(&table_, &ObjectTable::coloursChanged, this, [this] {
    cloud_ = {};
    update();
  });
  connect(&table_, &ObjectTable::selectionChanged, this, [this] {
    if (!brushing_) brush_.reset();
    update();
  });
}

void PlotView::setColumns(std::string x, std::string y) {
  if (x == x_name_ && y == y_name_) return;
  x_name_ = std::move(x);
  y_name_ = std::move(y);
  invalidate();
}

void PlotView::setCurves(Curves curves) {
  setMouseTracking(true);
  if (curves == curves_) return;
  curves_ = std::move(curves);
  invalidate();
}

void PlotView::invalidate() {
  prepared_ = false;
  x_ = y_ = nullptr;
  brush_.reset();
  press_.reset();
  cloud_ = {};
  update();
}

void PlotView::prepare() {
  if (std::exchange(prepared_, true)) return;
  x_ = table_.rows().empty() ? nullptr : table_.column(x_name_);
  y_ = table_.column(y_name_);
  rows_.clear();
  if (x_ == nullptr) return;
  for (std::uint32_t row = 0; row < x_->values.size(); ++row) {
    if (table_.passes(row)) rows_.push_back(row);
  }
  x_axis_ = {x_->values, rows_, curves_.has_value()};
  if (y_ != nullptr) {
    y_axis_ = {y_->values, rows_, curves_.has_value()};
    return;
  }
  counts_ = countsOf(rows_);
  top_count_ = std::max(1.0, std::ranges::max(counts_));
}

QRectF PlotView::area() const {
  return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance('0') * 5 + 6, 12, -16,
                                 -fontMetrics().height() - 6);
}

QPointF PlotView::placeOf(double x, double y) const {
  const QRectF box = area();
  return {box.left() + x_axis_.fractionOf(x) * box.width(),
          box.bottom() - (y_ != nullptr ? y_axis_.fractionOf(y) : y / top_count_) * box.height()};
}

QPointF PlotView::pointOf(double x, double y) {
  prepare();
  return placeOf(x, y);
}

std::vector<double> PlotView::countsOf(const Rows& rows) const {
  std::vector<double> counts(x_axis_.bins());
  for (const std::uint32_t row : rows) {
    if (const int bin = x_axis_.binOf(x_->values[row]); bin >= 0) ++counts[bin];
  }
  return counts;
}

QImage PlotView::cloudOf(const Rows& rows, bool selected) const {
  // A cell is two pixels wide, so that a lone point can be seen.
  const QSize size = (area().size() / 2).toSize().expandedTo({1, 1});
  const int columns = size.width();
  std::vector<std::uint32_t> counts(static_cast<std::size_t>(columns) * size.height());
  std::vector<std::uint32_t> last_rows(counts.size());
  for (const std::uint32_t row : rows) {
    const double across = x_axis_.fractionOf(x_->values[row]);
    const double up = y_axis_.fractionOf(y_->values[row]);
    if (!(across >= 0 && across < 1 && up >= 0 && up < 1)) continue;
    const int cell = (size.height() - 1 - static_cast<int>(up * size.height())) * columns +
                     static_cast<int>(across * columns);
    ++counts[cell];
    last_rows[cell] = row;
  }
  QImage image(size, QImage::Format_ARGB32);
  image.fill(Qt::transparent);
  const double most = std::log(std::max(2.0, static_cast<double>(std::ranges::max(counts))));
  for (int cell = 0; cell < std::ssize(counts); ++cell) {
    if (counts[cell] == 0) continue;
    QColor colour = selected                        ? theme::kText
                    : table_.colourColumn().empty() ? theme::kAccent.lighter(115)
                                                    : theme::colourOf(table_.colourOf(last_rows[cell]));
    colour.setAlphaF(static_cast<float>(0.55 + 0.45 * std::log(counts[cell]) / most));
    image.setPixel(cell % columns, cell / columns, colour.rgba());
  }
  return image;
}

void PlotView::paintEvent(QPaintEvent* /*event*/) {
  prepare();
  QPainter painter(this);
  painter.fillRect(rect(), theme::kField);
  if (x_ == nullptr && curves_) {
    painter.setPen(theme::kDimText);
    painter.drawText(rect().adjusted(16, 0, -16, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     curves_->placeholder);
  }
  if (x_ == nullptr) return;
  paintAxes(painter);
  if (curves_ && y_ != nullptr) {
    const auto place = [this](std::size_t row) { return placeOf(x_->values.at(row), y_->values.at(row)); };
    return paintCurves(painter, *curves_, area(), place, placeOf(curves_->marker.value_or(NAN), 0).x(),
                       table_.selection());
  }
  if (brush_) {
    const QRectF box = area();
    const QRectF brushed(box.left() + brush_->left() * box.width(),
                         box.bottom() - brush_->bottom() * box.height(), brush_->width() * box.width(),
                         brush_->height() * box.height());
    QColor veil = theme::kText;
    veil.setAlpha(20);
    painter.setPen(y_ != nullptr ? QPen(theme::kFaintText) : QPen(Qt::NoPen));
    painter.setBrush(veil);
    painter.drawRect(brushed);
  }
  y_ != nullptr ? paintPoints(painter) : paintBars(painter);
}

void PlotView::paintAxes(QPainter& painter) const {
  const QRectF box = area();
  QFont small = font();
  small.setPointSizeF(small.pointSizeF() * 0.85);
  painter.setFont(small);
  painter.setPen(theme::kDimText);

  const int most_y = std::max(2, static_cast<int>(box.height() / 28));
  std::vector<double> y_ticks;
  if (y_ != nullptr) {
    y_ticks = y_axis_.ticks(most_y);
  } else {
    const double step = std::max(1.0, roundStep(top_count_ / most_y));
    for (int i = 0; i * step <= top_count_; ++i) y_ticks.push_back(i * step);
  }
  for (const double tick : y_ticks) {
    const double y = std::round(placeOf(0, tick).y());
    painter.fillRect(QRectF(box.left(), y, box.width(), 1), theme::kCard);
    painter.drawText(QRectF(0, y - 10, box.left() - 6, 20), Qt::AlignRight | Qt::AlignVCenter,
                     textOfTick(tick));
  }
  painter.fillRect(QRectF(box.left(), box.bottom(), box.width(), 1), theme::kLine);
  for (const double tick : x_axis_.ticks(std::max(2, static_cast<int>(box.width() / 46)))) {
    const double x = std::round(placeOf(tick, 0).x());
    painter.fillRect(QRectF(x, box.bottom(), 1, 4), theme::kLine);
    painter.drawText(QRectF(x - 40, box.bottom() + 4, 80, 20), Qt::AlignHCenter | Qt::AlignTop,
                     textOfTick(tick));
  }
}

void PlotView::paintBars(QPainter& painter) const {
  const QRectF box = area();
  const std::vector<double> selected = countsOf(table_.selection());
  const int bins = x_axis_.bins();
  for (int bin = 0; bin < bins; ++bin) {
    const double left = std::round(box.left() + box.width() * bin / bins);
    const double right = std::round(box.left() + box.width() * (bin + 1) / bins);
    const auto fill = [&](double count, const QColor& colour) {
      if (count == 0) return;
      // One object among a million is still there to be seen.
      const double height = std::max(2.0, std::round(count / top_count_ * box.height()));
      painter.fillRect(QRectF(left + 1, box.bottom() - height, std::max(1.0, right - left - 1), height),
                       colour);
    };
    fill(counts_[bin], table_.colourColumn() == x_name_
                           ? theme::colourOf(table_.colourOfValue(x_axis_.valueAt((bin + 0.5) / bins)))
                           : theme::kAccent);
    fill(selected[bin], theme::kText);
  }
}

void PlotView::paintPoints(QPainter& painter) {
  const auto paint_dots = [&](const Rows& rows, bool selected) {
    painter.setRenderHint(QPainter::Antialiasing);
    const double radius = (rows_.size() > 300 ? 2 : 3.2) + (selected ? 1 : 0);
    painter.setPen(selected ? QPen(theme::kText, 1.6) : QPen(Qt::NoPen));
    for (const std::uint32_t row : rows) {
      const QPointF place = placeOf(x_->values[row], y_->values[row]);
      if (!std::isfinite(place.x() + place.y())) continue;
      painter.setBrush(theme::colourOf(table_.colourOf(row)));
      painter.drawEllipse(place, radius, radius);
    }
  };
  if (rows_.size() <= kMostDots) {
    paint_dots(rows_, false);
  } else {
    if (cloud_.isNull()) cloud_ = cloudOf(rows_, false);
    painter.drawImage(area(), cloud_);
  }
  if (table_.selection().size() <= (rows_.size() <= kMostDots ? kMostDots : 20)) {
    paint_dots(table_.selection(), true);
  } else {
    painter.drawImage(area(), cloudOf(table_.selection(), true));
  }
}

void PlotView::resizeEvent(QResizeEvent* /*event*/) {
  cloud_ = {};
}

std::vector<Condition> PlotView::draggedRange() const {
  if (!brush_) return {};
  std::vector<Condition> bounds;
  const auto add = [&](const std::string& name, const PlotAxis& axis, double low, double high) {
    // A bound at the end of the axis leaves nothing out here, and should not in another volume.
    if (low > 0) bounds.push_back({name, Condition::Comparison::AtLeast, rounded(axis.valueAt(low), 6)});
    if (high < 1) bounds.push_back({name, Condition::Comparison::Below, rounded(axis.valueAt(high), 6)});
  };
  add(x_name_, x_axis_, brush_->left(), brush_->right());
  if (y_ != nullptr) add(y_name_, y_axis_, brush_->top(), brush_->bottom());
  return bounds;
}

void PlotView::dragTo(const QPointF& point) {
  if (!press_) return;
  const QRectF box = area();
  const auto fractions = [&](const QPointF& at) {
    return QPointF(std::clamp((at.x() - box.left()) / box.width(), 0.0, 1.0),
                   std::clamp((box.bottom() - at.y()) / box.height(), 0.0, 1.0));
  };
  QRectF brush = QRectF(fractions(*press_), fractions(point)).normalized();
  if (y_ == nullptr) {
    const double bins = x_axis_.bins();
    const auto bin_at = [&](double fraction) { return std::min(std::floor(fraction * bins), bins - 1); };
    brush = {QPointF(bin_at(brush.left()) / bins, 0), QPointF((bin_at(brush.right()) + 1) / bins, 1)};
  }
  if (brush == brush_) return;
  brush_ = brush;

  Rows rows = preview::rowsThatPass(table_.table(), draggedRange());
  std::erase_if(rows, [this](std::uint32_t row) {
    return !std::isfinite(x_->values[row]) || (y_ != nullptr && !std::isfinite(y_->values[row]));
  });
  rows.insert(rows.end(), kept_.begin(), kept_.end());
  const QScopedValueRollback guard(brushing_, true);
  table_.select(rows);
}

void PlotView::clickPoint(const QPointF& point, Qt::KeyboardModifiers modifiers) {
  const QRectF box = area();
  std::optional<std::uint32_t> nearest;
  double least = 8 * 8;
  for (const std::uint32_t row : rows_) {
    const double across = box.left() + x_axis_.fractionOf(x_->values[row]) * box.width() - point.x();
    const double down = box.bottom() - y_axis_.fractionOf(y_->values[row]) * box.height() - point.y();
    if (!(across * across + down * down < least)) continue;
    least = across * across + down * down;
    nearest = row;
  }
  table_.select(nearest ? Rows{*nearest} : Rows(), pickFor(modifiers));
  if (nearest && table_.isSelected(*nearest)) emit rowChosen(*nearest);
}

void PlotView::followCurves(const QMouseEvent& event) {
  prepare();
  if (x_ == nullptr || y_ == nullptr) return;
  // Nearness along the plot counts for most, and the height tells curves apart.
  const auto distance = [&](std::uint32_t row) {
    const QPointF away = placeOf(x_->values[row], y_->values[row]) - event.position();
    return std::abs(away.x()) + (std::isfinite(away.y()) ? std::abs(away.y()) : height()) / 100;
  };
  const std::uint32_t row = std::ranges::min(rows_, {}, distance);
  table_.select({row});
  if (event.buttons().testFlag(Qt::LeftButton)) emit rowChosen(row);
}

void PlotView::leaveEvent(QEvent* /*event*/) {
  if (curves_) table_.select({});
}

void PlotView::mousePressEvent(QMouseEvent* event) {
  if (curves_) return followCurves(*event);
  prepare();
  if (event->button() != Qt::LeftButton || x_ == nullptr) return;
  press_ = event->position();
  dragged_ = false;
  brush_.reset();
  kept_ = pickFor(event->modifiers()) == ObjectTable::Pick::Replace ? Rows() : table_.selection();
}

void PlotView::mouseMoveEvent(QMouseEvent* event) {
  if (curves_) return followCurves(*event);
  if (!press_) return;
  dragged_ = dragged_ || (event->position() - *press_).manhattanLength() > 3;
  if (dragged_) dragTo(event->position());
}

void PlotView::mouseReleaseEvent(QMouseEvent* event) {
  if (!press_) return;
  if (!dragged_ && (event->position() - *press_).manhattanLength() <= 3 && y_ != nullptr) {
    clickPoint(*press_, event->modifiers());
  } else {
    dragTo(event->position());
    if (table_.selection().size() == 1) emit rowChosen(table_.selection().front());
  }
  press_.reset();
}

}  // namespace lamina::ui
