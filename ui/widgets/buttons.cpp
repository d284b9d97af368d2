#include "ui/widgets/buttons.h"

#include <QAbstractItemView>

#include <QPainter>

#include <QWheelEvent>

#include "ui/text.h"
#include "ui/theme/theme.h"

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
  painter.setPen(button.hasFocus() ? QPen(theme::kAccentText) : QPen(Qt::NoPen));
  painter.setBrush(fill);
  painter.drawRoundedRect(area.adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
}

QToolButton* quietButton(const QString& name, const QString& tip, QWidget* parent) {
  auto* button = new QToolButton(parent);
  makeQuiet(*button);
  button->setObjectName(name);
  button->setToolTip(tip);
  button->setAccessibleName(tip);
  return button;
}

}  // namespace

QToolButton* flatButton(const QString& name, theme::Icon icon, const QString& tip, QWidget* parent) {
  QToolButton* button = quietButton(name, tip, parent);
  button->setAutoRaise(true);
  button->setIcon(theme::icon(icon));

  return button;
}

QToolButton* flatButton(QAction* action, QWidget* parent) {
  QToolButton* button = quietButton({}, {}, parent);
  button->setAutoRaise(true);
  button->setDefaultAction(action);
  return button;
}

void addCaption(QToolButton& button, const QString& text) {
  button.setText(" " + text);
  button.setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
}

QToolButton* textButton(const QString& name, const QString& text, const QString& tip) {
  QToolButton* button = quietButton(name, tip, nullptr);
  button->setText(text);
  button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
  return button;
}

QPushButton* dialogButton(const QString& name, const QString& text, const QString& tip) {
  auto* button = new QPushButton(text);
  button->setObjectName(name);
  button->setToolTip(tip);
  button->setAutoDefault(false);
  return button;
}

QToolButton* foldButton(const QString& name, QWidget* body) {
  QToolButton* fold = flatButton(name, theme::Icon::Unfolded,
                                 QWidget::tr("Fold these controls away, to make room for the recipe"));
  QObject::connect(fold, &QToolButton::clicked, body, [fold, body] {
    body->setVisible(body->isHidden());
    fold->setIcon(theme::icon(body->isHidden() ? theme::Icon::Folded : theme::Icon::Unfolded));
  });
  return fold;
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
  painter.setBrush(isChecked() ? theme::kAccent : theme::kLine);
  painter.drawRoundedRect(track, 8, 8);
  painter.setBrush(isChecked() ? QColor(Qt::white) : theme::kDimText);
  painter.drawEllipse(QPointF(isChecked() ? track.right() - 8 : track.left() + 8, track.center().y()), 5.5,
                      5.5);
}

Chip::Chip(const QString& text, const QString& tip, QWidget* parent) : QAbstractButton(parent) {
  makeQuiet(*this);
  setCheckable(true);
  setText(text);
  setShortcut({});
  setToolTip(plainTip(tip));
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
  const QColor fill = isChecked() ? theme::kLit : theme::kButton;
  paintFace(painter, *this, rect(), underMouse() ? theme::hovered(fill) : fill, 4);

  QRect area = rect().adjusted(kChipPadding, 0, -kChipPadding, 0);
  if (dot_) {
    painter.setPen(*dot_);
    painter.setBrush(isChecked() ? QBrush(*dot_) : QBrush());
    painter.drawEllipse(QPointF(area.left() + 4, height() / 2.0), 3.5, 3.5);
    area.setLeft(area.left() + kChipDotRoom);
  }
  painter.setPen(isChecked() ? theme::kText : theme::kDimText);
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
