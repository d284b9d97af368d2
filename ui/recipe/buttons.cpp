#include "ui/recipe/buttons.h"

#include <QAbstractItemView>
#include <QAction>
#include <QPainter>
#include <QPainterPath>
#include <QWheelEvent>

#include "ui/recipe/look.h"

namespace lamina::ui {
namespace {

constexpr int kButtonSide = 24;
constexpr int kChipPadding = 7;
constexpr int kChipDotRoom = 12;

void makeQuiet(QAbstractButton& button) {
  button.setFocusPolicy(Qt::TabFocus);
  button.setAttribute(Qt::WA_Hover);
  button.setCursor(Qt::ArrowCursor);
}

/// Outlined if it has the keyboard.
void paintFace(QPainter& painter, const QWidget& button, const QRectF& area, const QBrush& fill,
               double radius) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(button.hasFocus() ? QPen(colourOf(Tone::AccentText, button.palette())) : QPen(Qt::NoPen));
  painter.setBrush(fill);
  painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

/// Strokes around the origin.
QPainterPath strokesOf(GlyphButton::Glyph glyph) {
  using Glyph = GlyphButton::Glyph;
  QPainterPath path;
  const auto stroke = [&path](const QList<QPointF>& points) { path.addPolygon(QPolygonF(points)); };
  switch (glyph) {
    case Glyph::Plus:
      stroke({{-5, 0}, {5, 0}});
      stroke({{0, -5}, {0, 5}});
      break;
    case Glyph::Cross:
      stroke({{-4, -4}, {4, 4}});
      stroke({{-4, 4}, {4, -4}});
      break;
    case Glyph::Dots:
      for (const double x : {-4.5, 0.0, 4.5}) path.addEllipse({x, 0}, 0.6, 0.6);
      break;
    case Glyph::Undo:
    case Glyph::Redo:
      stroke({{-2.5, -5.5}, {-5.5, -2.5}, {-2.5, 0.5}});
      path.moveTo(-5.5, -2.5);
      path.arcTo(-2, -2.5, 8, 8, 90, -180);
      path.lineTo(-1, 5.5);
      return glyph == Glyph::Undo ? path : QTransform::fromScale(-1, 1).map(path);
    case Glyph::Play:
      stroke({{-3, -5}, {5, 0}, {-3, 5}, {-3, -5}});
      break;
    case Glyph::Closed:
      stroke({{-2, -4}, {2, 0}, {-2, 4}});
      break;
    case Glyph::Opened:
      stroke({{-4, -2}, {0, 2}, {4, -2}});
      break;
  }
  return path;
}

}  // namespace

GlyphButton::GlyphButton(Glyph glyph, const QString& name, const QString& tip, QWidget* parent)
    : QAbstractButton(parent), glyph_(glyph) {
  makeQuiet(*this);
  setObjectName(name);
  setToolTip(tip);
  setAccessibleName(tip);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void GlyphButton::setGlyph(Glyph glyph) {
  if (std::exchange(glyph_, glyph) != glyph) update();
}

void GlyphButton::follow(QAction* action) {
  const auto mirror = [this, action] {
    setEnabled(action->isEnabled());
    setAccessibleName(action->iconText());
    setToolTip(action->iconText() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
  };
  mirror();
  connect(action, &QAction::changed, this, mirror);
  connect(this, &QAbstractButton::clicked, action, &QAction::trigger);
}

QSize GlyphButton::sizeHint() const {
  return {kButtonSide + (text().isEmpty() ? 0 : fontMetrics().horizontalAdvance(text()) + kChipPadding),
          kButtonSide};
}

void GlyphButton::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const bool hot = isEnabled() && underMouse();
  QColor wash = colourOf(Tone::Text, palette());
  wash.setAlpha(isDown() ? 45 : hot ? 22 : 0);
  paintFace(painter, *this, rect(), wash, 5);

  const Tone tone = !isEnabled() ? Tone::Line : hot ? Tone::Text : Tone::QuietText;
  painter.setPen(QPen(colourOf(tone, palette()), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.setBrush(Qt::NoBrush);
  painter.drawPath(strokesOf(glyph_).translated(kButtonSide / 2.0, height() / 2.0));
  painter.drawText(rect().adjusted(kButtonSide, 0, 0, 0), Qt::AlignVCenter, text());
}

Switch::Switch(QWidget* parent) : QAbstractButton(parent) {
  makeQuiet(*this);
  setCheckable(true);
  setFixedSize(32, kButtonSide);
}

void Switch::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QRectF track(2, height() / 2.0 - 8, 28, 16);
  paintFace(painter, *this, track.adjusted(-2, -2, 2, 2), Qt::NoBrush, 10);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colourOf(isChecked() ? Tone::Accent : Tone::Line, palette()));
  painter.drawRoundedRect(track, 8, 8);
  painter.setBrush(isChecked() ? palette().color(QPalette::HighlightedText)
                               : colourOf(Tone::QuietText, palette()));
  painter.drawEllipse(QPointF(isChecked() ? track.right() - 8 : track.left() + 8, track.center().y()), 5.5,
                      5.5);
}

Chip::Chip(const QString& text, const QString& tip, QWidget* parent) : QAbstractButton(parent) {
  makeQuiet(*this);
  setCheckable(true);
  setText(text);
  setShortcut({});
  setToolTip(wrappedTip(tip));
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
}

void Chip::setDot(const QColor& colour) {
  dot_ = colour;
}

QSize Chip::sizeHint() const {
  return {fontMetrics().horizontalAdvance(text()) + 2 * kChipPadding + (dot_ ? kChipDotRoom : 0) + 1,
          std::max(kButtonSide, fontMetrics().height() + 6)};
}

QSize Chip::minimumSizeHint() const {
  return {kButtonSide, sizeHint().height()};
}

void Chip::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const QColor card = colourOf(Tone::RaisedCard, palette());
  const QColor lit = colourOf(isChecked() ? Tone::Accent : Tone::Line, palette());
  paintFace(painter, *this, rect(), blend(card, lit, underMouse() ? 0.6 : 0.42), 4);

  QRect area = rect().adjusted(kChipPadding, 0, -kChipPadding, 0);
  if (dot_) {
    painter.setPen(*dot_);
    painter.setBrush(isChecked() ? QBrush(*dot_) : QBrush());
    painter.drawEllipse(QPointF(area.left() + 4, height() / 2.0), 3.5, 3.5);
    area.setLeft(area.left() + kChipDotRoom);
  }
  painter.setPen(colourOf(isChecked() ? Tone::Text : Tone::QuietText, palette()));
  painter.drawText(area, static_cast<int>(Qt::AlignVCenter | (dot_ ? Qt::AlignLeft : Qt::AlignHCenter)),
                   fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

Picker::Picker(const QString& name, QWidget* parent) : QComboBox(parent) {
  setObjectName(name);
  setFocusPolicy(Qt::StrongFocus);
  setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
  setMinimumContentsLength(2);
  setIconSize({0, 0});
}

void Picker::present(const Entries& entries, const QString& value) {
  if (entries != entries_) {
    entries_ = entries;
    clear();
    for (const auto& [text, meaning] : entries) addItem(text, meaning);
    view()->setMinimumWidth(view()->sizeHintForColumn(0) + kButtonSide);
  }
  setCurrentIndex(findData(value));
}

void Picker::wheelEvent(QWheelEvent* event) {
  event->ignore();
}

}  // namespace lamina::ui
