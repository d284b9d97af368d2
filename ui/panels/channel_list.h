#pragma once

#include <QListWidget>

#include "core/stack_info.h"

namespace lamina::ui {

class ColourPicker;
class Viewer;

/// The channels of a stack. The selected one is the one to adjust, and in a composite each has a check box.
class ChannelList : public QListWidget {
 public:
  /// The menu of a row opens the dialogs of `picker`.
  ChannelList(Viewer& viewer, ColourPicker& picker);

 private:
  void addMenu(ColourPicker& picker);
  void takeEdit(const QListWidgetItem& edited);
  void refresh();

  Viewer& viewer_;
  /// What each row's swatch shows.
  std::vector<ColourMap> swatches_;
  bool refreshing_ = false;
};

}  // namespace lamina::ui
