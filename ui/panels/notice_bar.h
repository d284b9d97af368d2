#pragma once

#include <QWidget>

class QLabel;

namespace lamina::ui {

/// Warnings and errors, above the image until they are dismissed. Unlike a dialog, it interrupts nothing.
class NoticeBar : public QWidget {
 public:
  NoticeBar();

  /// Each adds a line to those on show.
  void warn(const QString& text);
  void fail(const QString& text);
  void dismiss();

 private:
  void add(const QString& text);

  QLabel* icon_;
  QLabel* text_;
  QStringList lines_;
  bool has_failure_ = false;
};

}  // namespace lamina::ui
