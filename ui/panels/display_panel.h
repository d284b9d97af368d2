#pragma once

#include <QWidget>
#include <functional>

#include "ui/view/view_state.h"

class QCheckBox;
class QLineEdit;
class QSlider;
class QToolButton;

namespace lamina::ui {

class ColourPicker;
class HistogramView;
class Label;
class Viewer;

/// How the active channel's values become colours: limits, colour map and gamma.
class DisplayPanel : public QWidget {
 public:
  explicit DisplayPanel(Viewer& viewer);

 private:
  QLayout* makeLimitsRow();
  QLayout* makeColoursRow();
  QLineEdit* makeLimitField(const char* name, const QString& tip, double Interval::*limit);
  Index channel() const;
  void setLimits(const Interval& range);
  void editStyle(const std::function<void(ChannelStyle&)>& edit);
  void refresh();

  Viewer& viewer_;
  QCheckBox* composite_;
  QCheckBox* side_by_side_;
  QWidget* controls_;
  HistogramView* histogram_;
  QLineEdit* low_ = nullptr;
  QLineEdit* high_ = nullptr;
  QToolButton* automatic_ = nullptr;
  QToolButton* full_ = nullptr;
  ColourPicker* colours_ = nullptr;
  /// Why a .lut file could not be loaded.
  Label* failure_ = nullptr;
  QSlider* gamma_ = nullptr;
  QToolButton* gamma_value_ = nullptr;
};

}  // namespace lamina::ui
