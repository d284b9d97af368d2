#pragma once

#include <QWidget>

#include "ui/objects/object_table.h"
#include "ui/regions/region_actions.h"

namespace lamina::ui {

class Chip;
class Label;
class Picker;
class PlotView;

/// The plot of the selected regions, and the choice of what it shows.
class RegionPlot : public QWidget {
 public:
  RegionPlot(Viewer& viewer, const RegionScene& scene, RegionMeter& meter, RegionTool& tool,
             const RegionActions::Commands& commands);

  /// As soon as the step on show gives a mask or labels.
  void chooseForeground();

 private:
  void present();
  void presentStatistics();
  void presentCurves();
  /// The region's share of foreground in the whole depth.
  QString describeAllSlices() const;
  /// Says what is under the pointer, or else what the axes are.
  void describePlot();
  std::string ordinate() const;
  bool isProfile() const { return table_.column("value") != nullptr; }

  Viewer& viewer_;
  const RegionScene& scene_;
  RegionMeter& meter_;
  RegionTool& tool_;
  ObjectTable& table_;
  /// In the order of regions::Along.
  std::array<Chip*, 3> kinds_;
  Picker* statistic_;
  /// The first that is offered is plotted while this is not.
  std::string chosen_statistic_ = "mean";
  Label* caption_;
  PlotView* plot_;
};

}  // namespace lamina::ui
