#include "ui/forms/form_row.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QPainter>

#include "core/error.h"
#include "ui/text.h"
#include "ui/widgets/label.h"

namespace lamina::ui {

FormRow::FormRow(const QString& name, const QString& tip, QWidget* parent)
    : QWidget(parent),
      lines_(new QVBoxLayout(this)),
      refusal_(Label::paragraph("refusal", theme::kError, this)) {
  setObjectName(name);
  setToolTip(plainTip(tip));
  lines_->setContentsMargins({});
  lines_->setSpacing(4);
  lines_->addWidget(refusal_);
}

bool FormRow::attempt(const std::function<void()>& change) {
  try {
    change();
  } catch (const UsageError& error) {
    refusal_->say(QString::fromUtf8(error.what()));
    return false;
  }
  clearRefusal();
  return true;
}

void FormRow::clearRefusal() {
  refusal_->say({});
}

QHBoxLayout* FormRow::addLine() {
  auto* line = new QHBoxLayout;
  line->setSpacing(4);
  lines_->insertLayout(lines_->count() - 1, line);
  return line;
}

QHBoxLayout* FormRow::addLine(QWidget* label) {
  QHBoxLayout* line = addLine();
  label->setMinimumWidth(fontMetrics().horizontalAdvance('0') * 11);
  line->addWidget(label);
  return line;
}

QHBoxLayout* FormRow::addLine(const QString& label) {
  auto* text = new Label("label", theme::kText, this);
  text->setText(label);
  return addLine(text);
}

void FormRow::addBelow(QWidget* widget) {
  lines_->insertWidget(lines_->count() - 1, widget);
}

ValueEdit::ValueEdit(const QString& name, FormRow& row, std::function<void(const std::string&)> commit)
    : QLineEdit(&row), row_(row), commit_(std::move(commit)) {
  setObjectName(name);
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  // Qt would cut a long list of positions short, and the next edit would make that stand.
  setMaxLength(std::numeric_limits<int>::max());
  connect(this, &QLineEdit::editingFinished, this, &ValueEdit::commitTyping);
}

void ValueEdit::holdNumbers() {
  numeric_ = true;
  setAlignment(Qt::AlignRight);
  setFixedWidth(fontMetrics().horizontalAdvance('0') * 7 + 12);
  setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
}

void ValueEdit::present(const std::string& value) {
  const QString shown = QString::fromStdString(value);
  if (std::exchange(value_, shown) != shown) dropTyping();
}

void ValueEdit::commitTyping() {
  // A form that is taken away loses the keyboard too, but what was half typed in it is not meant.
  if (!isModified() || !isVisible()) return;
  setModified(false);
  QString typed = text().trimmed();
  if (numeric_ && locale().decimalPoint() == "," && typed.count(',') == 1) typed.replace(',', '.');
  refused_ = !row_.attempt([&] { commit_(typed.toStdString()); });
  if (!refused_) dropTyping();
  update();
}

void ValueEdit::dropTyping() {
  if (std::exchange(refused_, false)) row_.clearRefusal();
  setText(value_);
  setCursorPosition(0);
  if (hasFocus()) selectAll();
}

bool ValueEdit::event(QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    const auto* key = static_cast<QKeyEvent*>(event);
    if (key->key() == Qt::Key_Escape && hasTyping()) {
      event->accept();
      return true;
    }
    // With nothing typed, Undo and the like are meant for the recipe.
    const bool for_text = key->matches(QKeySequence::Copy) || key->matches(QKeySequence::Cut) ||
                          key->matches(QKeySequence::Paste) || key->matches(QKeySequence::SelectAll);
    if (key->modifiers().testFlag(Qt::ControlModifier) && !for_text && !hasTyping()) return false;
  }
  return QLineEdit::event(event);
}

void ValueEdit::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Escape && hasTyping()) {
    dropTyping();
  } else if (event->key() == Qt::Key_Up || event->key() == Qt::Key_Down) {
    commitTyping();
    if (step_) step_(event->key() == Qt::Key_Up ? 1 : -1);
  } else {
    QLineEdit::keyPressEvent(event);
  }
}

void ValueEdit::paintEvent(QPaintEvent* event) {
  QLineEdit::paintEvent(event);
  if (!refused_) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme::kError, 2));
  painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 3, 3);
}

}  // namespace lamina::ui
