#pragma once

#include <QLabel>

#include "ui/theme/theme.h"

namespace lamina::ui {

/// Plain text that never widens its panel: it ends in dots where it has no room, or wraps.
class Label : public QLabel {
 public:
  /// `name` is its object name.
  explicit Label(const QString& name, const QColor& colour = theme::kText, QWidget* parent = nullptr);
  /// A label of several lines, hidden until it has something to say.
  static Label* paragraph(const QString& name, const QColor& colour, QWidget* parent);
  static Label* heading(const QString& text, QWidget* parent = nullptr);

  void setColour(const QColor& colour);
  /// Sets the text, and hides the label if that is empty.
  void say(const QString& text);
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QColor colour_;
};

}  // namespace lamina::ui
