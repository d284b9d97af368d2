#pragma once

#include <QProgressBar>

namespace lamina::ui {

/// A thin bar without text.
class ProgressBar : public QProgressBar {
 public:
  ProgressBar() {
    setRange(0, 1000);
    setTextVisible(false);
    setFixedHeight(6);
  }

  void setFraction(double fraction) { setValue(static_cast<int>(fraction * maximum())); }
};

}  // namespace lamina::ui
