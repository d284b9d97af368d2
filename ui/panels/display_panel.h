#pragma once

#include <QWidget>
#include <functional>

#include "ui/view/view_state.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QSlider;
class QToolButton;

namespace lamina::ui {

class HistogramView;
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
  void refreshColourMaps();

  Viewer& viewer_;
  QCheckBox* composite_;
  QWidget* controls_;
  HistogramView* histogram_;
  QLineEdit* low_ = nullptr;
  QLineEdit* high_ = nullptr;
  QToolButton* automatic_ = nullptr;
  QToolButton* full_ = nullptr;
  QComboBox* colour_map_ = nullptr;
  QSlider* gamma_ = nullptr;
  QToolButton* gamma_value_ = nullptr;
  /// The file's own colours in the list of colour maps.
  std::optional<ColourMap> listed_file_colours_;
};

}  // namespace lamina::ui
