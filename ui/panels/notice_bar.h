#pragma once

#include <QSet>
#include <QWidget>
#include <functional>

class QLabel;
class QToolButton;

namespace lamina::ui {

/// Warnings and errors, above the image until they are dismissed. Unlike a dialog, it interrupts nothing.
class NoticeBar : public QWidget {
 public:
  NoticeBar();

  /// Each adds a line to those on show.
  void warn(const QString& text);
  void fail(const QString& text);
  /// Puts a button beside them, until the next line comes.
  void offer(const QString& remedy, std::function<void()> run);
  /// Takes that line away, if it is there.
  void withdraw(const QString& text);
  void dismiss();

 private:
  void add(const QString& text);
  void present();

  QLabel* icon_;
  QLabel* text_;
  QToolButton* remedy_;
  std::function<void()> run_remedy_;
  QStringList lines_;
  QSet<QString> failures_;
};

}  // namespace lamina::ui
