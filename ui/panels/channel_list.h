#pragma once

#include <QListWidget>

#include "core/stack_info.h"

namespace lamina::ui {

class Viewer;

/// A picture of a colour map, for a list.
QIcon swatchOf(const ColourMap& colours);

/// The channels of a stack. The selected one is the one to adjust, and in a composite each has a check box.
class ChannelList : public QListWidget {
 public:
  explicit ChannelList(Viewer& viewer);

 private:
  void refresh();

  Viewer& viewer_;
  /// What each row's swatch shows.
  std::vector<ColourMap> swatches_;
  bool refreshing_ = false;
};

}  // namespace lamina::ui
