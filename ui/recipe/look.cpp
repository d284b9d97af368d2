#include "ui/recipe/look.h"

#include <QPainter>

namespace lamina::ui {

QColor blend(const QColor& from, const QColor& to, double amount) {
  const auto mix = [amount](int a, int b) { return qRound(a + (b - a) * amount); };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor colourOf(Tone tone, const QPalette& palette) {
  const QColor window = palette.color(QPalette::Active, QPalette::Window);
  const QColor text = palette.color(QPalette::Active, QPalette::WindowText);
  const QColor accent = palette.color(QPalette::Active, QPalette::Highlight);
  switch (tone) {
    case Tone::Card:
      return blend(window, text, 0.04);
    case Tone::RaisedCard:
      return blend(window, text, 0.075);
    case Tone::Line:
      return blend(window, text, 0.22);
    case Tone::QuietText:
      return blend(window, text, 0.66);
    case Tone::Accent:
      return accent;
    case Tone::AccentText:
      return blend(accent, text, 0.45);
    case Tone::Failure:
      return window.lightness() < text.lightness() ? QColor(0xFF, 0x85, 0x7A) : QColor(0xB3, 0x26, 0x1E);
    case Tone::Text:
      break;
  }
  return text;
}

ToneLabel::ToneLabel(Tone tone, QWidget* parent) : QLabel(parent), tone_(tone) {
  setTextFormat(Qt::PlainText);
}

ToneLabel* ToneLabel::paragraph(Tone tone, const QString& name, QWidget* parent) {
  auto* label = new ToneLabel(tone, parent);
  label->setObjectName(name);
  label->setWordWrap(true);
  label->hide();
  return label;
}

void ToneLabel::setTone(Tone tone) {
  if (std::exchange(tone_, tone) != tone) update();
}

void ToneLabel::say(const QString& text) {
  setText(text);
  setVisible(!text.isEmpty());
}

QSize ToneLabel::minimumSizeHint() const {
  return {1, fontMetrics().height()};
}

void ToneLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.setPen(colourOf(tone_, palette()));
  const QRect area = contentsRect();
  if (wordWrap()) {
    painter.drawText(area, Qt::TextWordWrap, text());
  } else {
    const bool fits = fontMetrics().horizontalAdvance(text()) <= area.width();
    painter.drawText(area, static_cast<int>(alignment()),
                     fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, area.width()));
  }
}

QString wrappedTip(const QString& text) {
  return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped().replace('\n', "<br>") + "</p>";
}

}  // namespace lamina::ui
