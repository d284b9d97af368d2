#pragma once

#include <QWidget>

#include "ui/objects/object_table.h"
#include "ui/regions/region_actions.h"

namespace lamina::ui {

class Label;
class RowList;

/// The table of the regions and their statistics, under the buttons that act on them.
class RegionList : public QWidget {
 public:
  RegionList(Viewer& viewer, RegionScene& scene, const RegionMeter& meter, RegionTool& tool,
             RegionActions& actions);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void presentStatistics();
  /// Or else why there are no statistics.
  void presentChannel();
  void presentRows();
  void presentSelection();
  void goTo(std::uint32_t row);

  Viewer& viewer_;
  RegionScene& scene_;
  const RegionMeter& meter_;
  ObjectTable& table_;
  Label* where_;
  RowList* list_;
  QAction* copy_;
  /// Outdated numbers are dimmed when this runs out.
  QTimer patience_;
  /// The table is being brought into line with the scene, and not changed by the user.
  bool presenting_ = false;
};

}  // namespace lamina::ui
