#pragma once

#include <QLabel>

class QAction;
class QProgressBar;
class QToolButton;

// Small widgets that several panels use.
namespace lamina::ui {

/// One line of plain text that ends in dots where it has no room.
class ShrinkingLabel : public QLabel {
 public:
  /// `name` is its object name.
  explicit ShrinkingLabel(const char* name, QWidget* parent = nullptr);

  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// A flat button, which does not take the keys away from the image when it is clicked.
QToolButton* flatButton(const QIcon& icon, const QString& tip);
QToolButton* flatButton(QAction* action);

QProgressBar* thinProgressBar();
void setFraction(QProgressBar& bar, double fraction);

}  // namespace lamina::ui
