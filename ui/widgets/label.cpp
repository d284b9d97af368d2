#include "ui/widgets/label.h"

#include <QPainter>
#include <utility>

namespace lamina::ui {

Label::Label(const QString& name, const QColor& colour, QWidget* parent) : QLabel(parent), colour_(colour) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
}

Label* Label::paragraph(const QString& name, const QColor& colour, QWidget* parent) {
  auto* label = new Label(name, colour, parent);
  label->setWordWrap(true);
  label->hide();
  return label;
}

Label* Label::heading(const QString& text, QWidget* parent) {
  auto* label = new Label("title", theme::kText, parent);
  QFont bold = label->font();
  bold.setWeight(QFont::DemiBold);
  label->setFont(bold);
  label->setText(text);
  return label;
}

void Label::setColour(const QColor& colour) {
  if (std::exchange(colour_, colour) != colour) update();
}

void Label::say(const QString& text) {
  setText(text);
  setVisible(!text.isEmpty());
}

QSize Label::minimumSizeHint() const {
  return {1, fontMetrics().height()};
}

void Label::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(theme::inCurrentLook(colour_));
  const QRect area = contentsRect();
  if (wordWrap()) return painter.drawText(area, Qt::TextWordWrap, text());
  const bool fits = fontMetrics().horizontalAdvance(text()) <= area.width();
  painter.drawText(area, static_cast<int>(alignment()),
                   fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
}

}  // namespace lamina::ui
