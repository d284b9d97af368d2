#include "ui/theme/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>

#include "ui/theme/theme.h"

namespace lamina::ui::theme {
namespace {

void drawLines(QPainter& painter, std::initializer_list<QPolygonF> lines) {
  for (const QPolygonF& line : lines) painter.drawPolyline(line);
}

void drawLogo(QPainter& painter) {
  painter.setPen(Qt::NoPen);
  double lift = 3.4;
  for (const QColor& colour : {QColor(196, 84, 200), QColor(74, 144, 217), QColor(98, 196, 140)}) {
    painter.setBrush(colour);
    painter.drawPolygon(QPolygonF{{0.5, 8}, {8, 4.2}, {15.5, 8}, {8, 11.8}}.translated(0, lift));
    lift -= 3.4;
  }
}

/// A cube, with a plane of it filled.
void drawCube(QPainter& painter, const QPolygonF& plane) {
  QColor faint = painter.pen().color();
  faint.setAlpha(plane.isEmpty() ? 255 : 130);
  painter.save();
  painter.setPen(QPen(faint, plane.isEmpty() ? 1.2 : 1, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  drawLines(painter,
            {{{1.5, 5.5}, {5.5, 1.5}, {14.5, 1.5}, {14.5, 10.5}, {10.5, 14.5}, {1.5, 14.5}, {1.5, 5.5}},
             {{1.5, 5.5}, {10.5, 5.5}, {10.5, 14.5}},
             {{10.5, 5.5}, {14.5, 1.5}}});
  painter.restore();
  faint.setAlpha(190);
  painter.setBrush(faint);
  painter.drawPolygon(plane);
}

void drawAlert(QPainter& painter, Icon which) {
  painter.setPen(
      QPen(which == Icon::Warning ? kWarning : kError, 1.4, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  if (which == Icon::Warning) {
    painter.drawPolygon(QPolygonF{{8, 1.5}, {15, 14}, {1, 14}});
  } else {
    painter.drawEllipse(QPointF(8, 8), 6.8, 6.8);
    painter.translate(0, -1);
  }
  drawLines(painter, {{{8, 6}, {8, 9.3}}, {{8, 11.7}, {8, 11.8}}});
}

/// In a square of 16 units.
void drawIcon(QPainter& painter, Icon which, const QColor& ink) {
  painter.setPen(QPen(ink, 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  switch (which) {
    case Icon::Lamina:
      return drawLogo(painter);
    case Icon::Open:
      return drawLines(painter, {{{12.5, 6.5},
                                  {12.5, 4.5},
                                  {7, 4.5},
                                  {5.5, 2.5},
                                  {1.5, 2.5},
                                  {1.5, 13.5},
                                  {12.5, 13.5},
                                  {15, 6.5},
                                  {4, 6.5},
                                  {1.5, 13.5}}});
    case Icon::Save:
      return drawLines(painter, {{{8, 2}, {8, 10}},
                                 {{5, 7.2}, {8, 10.2}, {11, 7.2}},
                                 {{2.5, 10}, {2.5, 13.5}, {13.5, 13.5}, {13.5, 10}}});
    case Icon::Figure:
      painter.drawRoundedRect(QRectF(1.5, 2.5, 13, 11), 1.5, 1.5);
      painter.drawEllipse(QPointF(10.8, 6), 0.9, 0.9);
      return drawLines(painter, {{{1.8, 11.5}, {5.5, 7}, {10.5, 13.2}}, {{8.8, 11}, {11, 9.2}, {14.2, 12}}});
    case Icon::Compare:
      painter.drawRoundedRect(QRectF(1.5, 3.5, 13, 9), 1.5, 1.5);
      painter.fillRect(QRectF(8, 3.5, 6.2, 9), ink);
      return drawLines(painter, {{{8, 1}, {8, 15}}});
    case Icon::Columns:
      painter.drawRoundedRect(QRectF(1.5, 3.5, 5.5, 9), 1.2, 1.2);
      return painter.drawRoundedRect(QRectF(9, 3.5, 5.5, 9), 1.2, 1.2);
    case Icon::Link:
      painter.translate(8, 8);
      painter.rotate(-45);
      painter.drawRoundedRect(QRectF(-7.2, -2.5, 8.6, 5), 2.5, 2.5);
      return painter.drawRoundedRect(QRectF(-1.4, -2.5, 8.6, 5), 2.5, 2.5);
    case Icon::Fit:
      return drawLines(painter, {{{2.5, 6}, {2.5, 2.5}, {6, 2.5}},
                                 {{10, 2.5}, {13.5, 2.5}, {13.5, 6}},
                                 {{13.5, 10}, {13.5, 13.5}, {10, 13.5}},
                                 {{6, 13.5}, {2.5, 13.5}, {2.5, 10}}});
    case Icon::ActualSize:
      return drawLines(painter, {{{2, 5.2}, {4.5, 3.5}, {4.5, 12.5}},
                                 {{11, 5.2}, {13.5, 3.5}, {13.5, 12.5}},
                                 {{8.3, 6.2}, {8.3, 6.8}},
                                 {{8.3, 10.2}, {8.3, 10.8}}});
    case Icon::Upward:
      return drawLines(painter, {{{4.5, 2}, {4.5, 13.5}, {14, 13.5}}, {{1.8, 4.7}, {4.5, 2}, {7.2, 4.7}}});
    case Icon::ZoomIn:
      drawLines(painter, {{{7, 4.8}, {7, 9.2}}});
      [[fallthrough]];
    case Icon::ZoomOut:
      painter.drawEllipse(QPointF(7, 7), 5, 5);
      return drawLines(painter, {{{4.8, 7}, {9.2, 7}}, {{10.8, 10.8}, {14, 14}}});
    case Icon::PlaneXy:
      return drawCube(painter, {{1.5, 5.5}, {10.5, 5.5}, {10.5, 14.5}, {1.5, 14.5}});
    case Icon::PlaneXz:
      return drawCube(painter, {{1.5, 5.5}, {5.5, 1.5}, {14.5, 1.5}, {10.5, 5.5}});
    case Icon::PlaneYz:
      return drawCube(painter, {{10.5, 5.5}, {14.5, 1.5}, {14.5, 10.5}, {10.5, 14.5}});
    case Icon::Oblique:
      return drawCube(painter, {{1.5, 5.5}, {14.5, 1.5}, {10.5, 14.5}});
    case Icon::Volume:
      return drawCube(painter, {});
    case Icon::Orthogonal:
      for (const QRectF& pane : {QRectF(1.5, 1.5, 8, 8), QRectF(11.5, 1.5, 3, 8), QRectF(1.5, 11.5, 8, 3)})
        painter.drawRect(pane);
      return;
    case Icon::Play:
      painter.setBrush(ink);
      return painter.drawPolygon(QPolygonF{{5, 3.8}, {12, 8}, {5, 12.2}});
    case Icon::Pause:
      painter.fillRect(QRectF(4, 3, 3, 10), ink);
      return painter.fillRect(QRectF(9, 3, 3, 10), ink);
    case Icon::Close:
      return drawLines(painter, {{{4.5, 4.5}, {11.5, 11.5}}, {{11.5, 4.5}, {4.5, 11.5}}});
    case Icon::Plus:
      return drawLines(painter, {{{3, 8}, {13, 8}}, {{8, 3}, {8, 13}}});
    case Icon::Dots:
      for (const double x : {3.5, 8.0, 12.5}) painter.drawEllipse(QPointF(x, 8), 0.6, 0.6);
      return;
    case Icon::Redo:
      painter.setTransform(QTransform(-1, 0, 0, 1, 16, 0), true);
      [[fallthrough]];
    case Icon::Undo:
      painter.drawArc(QRectF(6, 5.5, 8, 8), 90 * 16, -180 * 16);
      return drawLines(
          painter, {{{5.5, 2.5}, {2.5, 5.5}, {5.5, 8.5}}, {{2.5, 5.5}, {10, 5.5}}, {{7, 13.5}, {10, 13.5}}});
    case Icon::Folded:
      return drawLines(painter, {{{6, 4}, {10, 8}, {6, 12}}});
    case Icon::Unfolded:
      return drawLines(painter, {{{4, 6}, {8, 10}, {12, 6}}});
    case Icon::Back:
      return drawLines(painter, {{{10, 4}, {6, 8}, {10, 12}}});
    case Icon::Up:
      return drawLines(painter, {{{4, 7}, {8, 3}, {12, 7}}, {{8, 3}, {8, 13}}});
    case Icon::NewFolder:
      drawLines(painter, {{{6, 9}, {10, 9}}, {{8, 7}, {8, 11}}});
      [[fallthrough]];
    case Icon::Folder:
      return painter.drawPolygon(
          QPolygonF{{1.5, 2.5}, {5.5, 2.5}, {7, 4.5}, {14.5, 4.5}, {14.5, 13.5}, {1.5, 13.5}});
    case Icon::File:
      return painter.drawPolygon(QPolygonF{{3.5, 1.5}, {9, 1.5}, {12.5, 5}, {12.5, 14.5}, {3.5, 14.5}});
    case Icon::List:
      return drawLines(painter, {{{3, 4.5}, {13, 4.5}}, {{3, 8.5}, {13, 8.5}}, {{3, 12.5}, {13, 12.5}}});
    case Icon::Info:
      painter.drawEllipse(QPointF(8, 8), 6.4, 6.4);
      return drawLines(painter, {{{8, 7.4}, {8, 11.2}}, {{8, 4.8}, {8, 5}}});
    case Icon::Table:
      painter.drawRoundedRect(QRectF(1.5, 2.5, 13, 11), 1.5, 1.5);
      return drawLines(painter, {{{1.5, 6.5}, {14.5, 6.5}}, {{6.5, 2.5}, {6.5, 13.5}}});
    case Icon::Plot:
      return drawLines(painter, {{{1.5, 13.5}, {14.5, 13.5}},
                                 {{4.5, 11}, {4.5, 7.5}},
                                 {{8, 11}, {8, 2.5}},
                                 {{11.5, 11}, {11.5, 5.5}}});
    case Icon::Copy:
      painter.drawRoundedRect(QRectF(5.5, 5.5, 8, 9), 1.5, 1.5);
      return drawLines(painter, {{{3.5, 10.5}, {2.5, 10.5}, {2.5, 1.5}, {10.5, 1.5}, {10.5, 3.5}}});
    case Icon::Filter:
      return painter.drawPolygon(
          QPolygonF{{2, 2.5}, {14, 2.5}, {9.5, 8.2}, {9.5, 13.8}, {6.5, 12}, {6.5, 8.2}});
    case Icon::Merge:
      painter.drawArc(QRectF(1, 3.5, 9, 9), 56 * 16, 248 * 16);
      return painter.drawArc(QRectF(6, 3.5, 9, 9), -124 * 16, 248 * 16);
    case Icon::Bin:
      return drawLines(painter, {{{2.5, 4.5}, {13.5, 4.5}},
                                 {{6, 4.5}, {6, 2.5}, {10, 2.5}, {10, 4.5}},
                                 {{4, 4.5}, {4.7, 13.5}, {11.3, 13.5}, {12, 4.5}}});
    case Icon::Pointer:
      return painter.drawPolygon(
          QPolygonF{{3.5, 1.8}, {12.8, 9}, {8.6, 9.7}, {10.4, 13.6}, {8.6, 14.4}, {6.8, 10.5}, {3.5, 13.2}});
    case Icon::Rectangle:
      return painter.drawRect(QRectF(1.5, 3.5, 13, 9));
    case Icon::Ellipse:
      return painter.drawEllipse(QPointF(8, 8), 6.6, 5);
    case Icon::Polygon:
      return painter.drawPolygon(QPolygonF{{1.5, 6.5}, {7, 2}, {14.5, 4.5}, {12, 13.5}, {3.5, 13.5}});
    case Icon::Freehand: {
      QPainterPath bean({8, 4.5});
      bean.cubicTo({11, 0}, {16, 3.5}, {14, 9});
      bean.cubicTo({12, 15}, {4, 15}, {2, 9.5});
      bean.cubicTo({0, 3}, {5.5, 7.5}, {8, 4.5});
      return painter.drawPath(bean);
    }
    case Icon::Line:
      for (const QPointF& end : {QPointF(3, 13), QPointF(13, 3)}) painter.drawEllipse(end, 1.5, 1.5);
      return drawLines(painter, {{{4.2, 11.8}, {11.8, 4.2}}});
    case Icon::Points:
      for (const QPointF& at : {QPointF(4.5, 4.5), QPointF(12.5, 6.5), QPointF(6.5, 12.5)})
        drawLines(painter,
                  {{at - QPointF(2, 0), at + QPointF(2, 0)}, {at - QPointF(0, 2), at + QPointF(0, 2)}});
      return;
    case Icon::Curve:
      return drawLines(painter,
                       {{{1.5, 2}, {1.5, 13.5}, {14.5, 13.5}}, {{4, 10.5}, {7, 4}, {10, 9}, {14, 5}}});
    case Icon::Pencil:
      return drawLines(painter, {{{2.5, 13.5}, {3.2, 10.2}, {11, 2.4}, {13.6, 5}, {5.8, 12.8}, {2.5, 13.5}},
                                 {{9.3, 4.2}, {11.8, 6.7}}});
    case Icon::Pin:
      return drawLines(painter, {{{5, 2.5}, {11, 2.5}},
                                 {{6, 2.5}, {6, 6.5}, {3.5, 9.5}, {12.5, 9.5}, {10, 6.5}, {10, 2.5}},
                                 {{8, 9.5}, {8, 14.5}}});
    case Icon::Crop:
      return drawLines(painter,
                       {{{4.5, 1.5}, {4.5, 11.5}, {14.5, 11.5}}, {{1.5, 4.5}, {11.5, 4.5}, {11.5, 14.5}}});
    case Icon::Warning:
    case Icon::Failure:
      return drawAlert(painter, which);
  }
}

class PaintedIcon : public QIconEngine {
 public:
  explicit PaintedIcon(Icon which) : which_(which) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->translate(rect.topLeft());
    painter->scale(rect.width() / 16.0, rect.height() / 16.0);
    drawIcon(*painter, which_, mode == QIcon::Disabled ? kFaintText : kText);
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    // A button can be squeezed to nothing.
    if (size.isEmpty()) return {};
    QPixmap pixmap(size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    paint(&painter, pixmap.rect(), mode, state);
    return pixmap;
  }

  QIconEngine* clone() const override { return new PaintedIcon(which_); }

 private:
  Icon which_;
};

}  // namespace

QIcon icon(Icon which) {
  return QIcon(new PaintedIcon(which));
}

}  // namespace lamina::ui::theme
