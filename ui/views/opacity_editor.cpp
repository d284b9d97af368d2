#include "ui/views/opacity_editor.h"

#include <QKeyEvent>
#include <QPainter>
#include <cmath>

#include "ui/theme/theme.h"
#include "ui/viewer.h"

namespace lamina::ui {

OpacityEditor::OpacityEditor(Viewer& viewer) : viewer_(viewer) {
  setObjectName("opacity-curve");
  setAccessibleName(tr("Opacity curve"));
  setToolTip(
      tr("How opaque each value of the display range is.\n"
         "Drag a point, click to add one, or right-click to remove one.\n"
         "Page Up and Page Down choose a point, the arrows move it, and Insert and Delete add and remove."));
  setFocusPolicy(Qt::StrongFocus);
  setFixedHeight(88);
  connect(&viewer_, &Viewer::changed, this, qOverload<>(&QWidget::update));
}

const OpacityEditor::Curve& OpacityEditor::curve() const {
  return viewer_.view().sight.look.opacity;
}

QRectF OpacityEditor::plot() const {
  return QRectF(rect()).adjusted(7, 7, -7, -17);
}

// Small opacities matter most, so they get more of the height.
QPointF OpacityEditor::placeOf(const views::OpacityPoint& point) const {
  return {plot().left() + point.level * plot().width(),
          plot().bottom() - std::sqrt(point.opacity) * plot().height()};
}

views::OpacityPoint OpacityEditor::pointAt(QPointF place) const {
  const double height = std::clamp((plot().bottom() - place.y()) / plot().height(), 0.0, 1.0);
  return {std::clamp((place.x() - plot().left()) / plot().width(), 0.0, 1.0), height * height};
}

void OpacityEditor::paintHistogram(QPainter& painter, const Interval& range) const {
  const preview::Slice* slice = viewer_.activeSlice();
  if (slice == nullptr || !slice->tally.histogram || !(range.high > range.low)) return;
  const Histogram& histogram = *slice->tally.histogram;
  std::array<double, 48> bars{};
  for (std::size_t bin = 0; bin < histogram.counts.size(); ++bin) {
    const double level = (histogram.valueOf(bin) - range.low) / (range.high - range.low);
    if (level > 0 && level < 1) bars[static_cast<std::size_t>(level * bars.size())] += histogram.counts[bin];
  }
  const double tallest = std::sqrt(std::max(1.0, std::ranges::max(bars)));
  const double width = plot().width() / bars.size();
  for (std::size_t i = 0; i < bars.size(); ++i) {
    const double height = std::sqrt(bars[i]) / tallest * plot().height();
    painter.fillRect(QRectF(plot().left() + width * i, plot().bottom() - height, width - 1, height),
                     theme::kButton);
  }
}

void OpacityEditor::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(hasFocus() ? QPen(theme::kAccent) : Qt::NoPen);
  painter.setBrush(theme::kField);
  painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  const StackInfo& info = viewer_.shadedInfo();
  const Shading shading = viewer_.view().shadingOf(info, viewer_.view().position.within(info.shape).c);
  paintHistogram(painter, shading.range);
  QLinearGradient colours(plot().topLeft(), plot().topRight());
  for (int i = 0; i <= 32; ++i)
    colours.setColorAt(
        i / 32.0, theme::colourOf(shading.colours[std::lround(255 * std::pow(i / 32.0, shading.gamma))]));
  painter.fillRect(QRectF(plot().left(), plot().bottom() + 7, plot().width(), 5), colours);
  if (curve().empty()) return;

  QPolygonF line{placeOf({0, curve().front().opacity})};
  for (std::size_t i = 1; i < curve().size(); ++i) {
    const views::OpacityPoint& from = curve()[i - 1];
    const views::OpacityPoint& to = curve()[i];
    for (int part = 0; part <= 24; ++part)
      line << placeOf(
          {std::lerp(from.level, to.level, part / 24.0), std::lerp(from.opacity, to.opacity, part / 24.0)});
  }
  line << placeOf({1, curve().back().opacity});
  QColor tint = theme::kAccent;
  tint.setAlpha(60);
  painter.setPen(Qt::NoPen);
  painter.setBrush(tint);
  painter.drawPolygon(QPolygonF(line) << plot().bottomRight() << plot().bottomLeft());
  painter.setPen(QPen(theme::kAccent, 1.6));
  painter.drawPolyline(line);
  for (std::size_t i = 0; i < curve().size(); ++i) {
    painter.setBrush(hasFocus() && i == chosen_ ? theme::kAccent : theme::kText);
    painter.setPen(hasFocus() && i == chosen_ ? theme::kText : theme::kField);
    painter.drawEllipse(placeOf(curve()[i]), 4.5, 4.5);
  }
}

void OpacityEditor::moveTo(views::OpacityPoint point) {
  if (chosen_ >= curve().size()) return;
  const double lowest = chosen_ > 0 ? curve()[chosen_ - 1].level : 0;
  const double highest = chosen_ + 1 < curve().size() ? curve()[chosen_ + 1].level : 1;
  point.level = std::max(lowest, std::min(point.level, highest));
  viewer_.editView([&](ViewState& view) { view.sight.look.opacity[chosen_] = point; });
}

void OpacityEditor::insert(views::OpacityPoint point) {
  chosen_ = std::ranges::upper_bound(curve(), point.level, {}, &views::OpacityPoint::level) - curve().begin();
  viewer_.editView([&](ViewState& view) {
    Curve& points = view.sight.look.opacity;
    points.insert(points.begin() + static_cast<std::ptrdiff_t>(chosen_), point);
  });
}

void OpacityEditor::remove() {
  if (curve().size() <= 2 || chosen_ >= curve().size()) return;
  viewer_.editView([&](ViewState& view) {
    Curve& points = view.sight.look.opacity;
    points.erase(points.begin() + static_cast<std::ptrdiff_t>(chosen_));
  });
  chosen_ = std::min(chosen_, curve().size() - 1);
}

void OpacityEditor::mousePressEvent(QMouseEvent* event) {
  const auto distance = [&](const views::OpacityPoint& point) {
    return QLineF(placeOf(point), event->position()).length();
  };
  const auto nearest = std::ranges::min_element(curve(), {}, distance);
  if (nearest != curve().end() && distance(*nearest) < 10) {
    chosen_ = nearest - curve().begin();
    if (event->button() == Qt::RightButton) remove();
  } else if (event->button() == Qt::LeftButton) {
    insert(pointAt(event->position()));
  }
  update();
}

void OpacityEditor::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton)) moveTo(pointAt(event->position()));
}

void OpacityEditor::keyPressEvent(QKeyEvent* event) {
  if (curve().empty()) return insert({0.5, 0.25});
  chosen_ = std::min(chosen_, curve().size() - 1);
  const QPointF at = placeOf(curve()[chosen_]);
  const std::size_t next = (chosen_ + 1) % curve().size();
  const std::size_t previous = (chosen_ + curve().size() - 1) % curve().size();
  const int key = event->key();
  if (key == Qt::Key_Left || key == Qt::Key_Right) {
    moveTo(pointAt(at + QPointF(key == Qt::Key_Left ? -2 : 2, 0)));
  } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
    moveTo(pointAt(at + QPointF(0, key == Qt::Key_Up ? -2 : 2)));
  } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
    chosen_ = key == Qt::Key_PageUp ? previous : next;
  } else if (key == Qt::Key_Insert) {
    insert(pointAt((at + placeOf(curve()[next == 0 ? previous : next])) / 2));
  } else if (key == Qt::Key_Delete || key == Qt::Key_Backspace) {
    remove();
  } else {
    event->ignore();
  }
  update();
}

}  // namespace lamina::ui
