#include "ui/panels/parts.h"

#include <QProgressBar>
#include <QStylePainter>
#include <QToolButton>

namespace lamina::ui {

ShrinkingLabel::ShrinkingLabel(const char* name, QWidget* parent) : QLabel(parent) {
  setObjectName(name);
  setTextFormat(Qt::PlainText);
}

QSize ShrinkingLabel::minimumSizeHint() const {
  return {0, fontMetrics().height()};
}

void ShrinkingLabel::paintEvent(QPaintEvent* /*event*/) {
  const bool fits = fontMetrics().horizontalAdvance(text()) <= width();
  const QString shown = fits ? text() : fontMetrics().elidedText(text(), Qt::ElideRight, width());
  QStylePainter(this).drawItemText(rect(), static_cast<int>(alignment()), palette(), isEnabled(), shown,
                                   foregroundRole());
}

QToolButton* flatButton(const QIcon& icon, const QString& tip) {
  auto* button = new QToolButton;
  button->setAutoRaise(true);
  button->setFocusPolicy(Qt::TabFocus);
  button->setIcon(icon);
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  return button;
}

QToolButton* flatButton(QAction* action) {
  QToolButton* button = flatButton({}, {});
  button->setDefaultAction(action);
  button->setMinimumSize(30, 28);
  return button;
}

QProgressBar* thinProgressBar() {
  auto* bar = new QProgressBar;
  bar->setRange(0, 1000);
  bar->setTextVisible(false);
  bar->setFixedHeight(6);
  return bar;
}

void setFraction(QProgressBar& bar, double fraction) {
  bar.setValue(static_cast<int>(fraction * bar.maximum()));
}

}  // namespace lamina::ui
