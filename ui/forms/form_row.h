#pragma once

#include <QLineEdit>
#include <functional>
#include <string>

class QHBoxLayout;
class QVBoxLayout;

namespace lamina::ui {

class Label;

/// A label with its controls beside and below it, and under them the reason why an entry was refused.
class FormRow : public QWidget {
 public:
  FormRow(const QString& name, const QString& tip, QWidget* parent);

  /// Runs `change`. If that throws UsageError, shows why and returns false.
  bool attempt(const std::function<void()>& change);
  void clearRefusal();

  /// Begins a line, for the caller to add controls to.
  QHBoxLayout* addLine();
  /// Begins a line with a label in the column that all rows share.
  QHBoxLayout* addLine(QWidget* label);
  QHBoxLayout* addLine(const QString& label);
  void addBelow(QWidget* widget);

 private:
  QVBoxLayout* lines_;
  Label* refusal_;
};

/// A text that counts once Enter is pressed or the keyboard leaves. What is refused stays to be corrected,
/// until Escape or a new value takes it away.
class ValueEdit : public QLineEdit {
 public:
  /// `commit` gets the text without surrounding spaces, and refuses it by throwing UsageError.
  ValueEdit(const QString& name, FormRow& row, std::function<void(const std::string&)> commit);

  /// Narrow and aligned to the right. A decimal comma is understood where the user's locale has one.
  void holdNumbers();
  /// `step` is told 1 for the Up key and -1 for Down.
  void setStepper(std::function<void(int)> step) { step_ = std::move(step); }
  /// Leaves typing alone unless the value has changed.
  void present(const std::string& value);

 protected:
  bool event(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void paintEvent(QPaintEvent* event) override;

 private:
  bool hasTyping() const { return isModified() || refused_; }
  void commitTyping();
  void dropTyping();

  FormRow& row_;
  std::function<void(const std::string&)> commit_;
  std::function<void(int)> step_;
  QString value_;
  bool numeric_ = false;
  bool refused_ = false;
};

}  // namespace lamina::ui
