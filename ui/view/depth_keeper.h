#pragma once

#include "pipeline/graph.h"

namespace lamina::ui {

/// Keeps the view at one depth of the specimen while steps change the number of slices, as bin does.
class DepthKeeper {
 public:
  /// The slice of `shown` that lies where slice `z` of the last stack did.
  Index follow(const Node& shown, Index z);
  /// The next slice is already counted in its own stack, as that of a saved view is.
  void takeNextAsItIs() { scale_ = 0; }

 private:
  /// Slices on show to one of the source's.
  double scale_ = 1;
  /// In the source's slices. It is kept while the user does not move, so that going back loses nothing.
  double depth_ = 0.5;
  Index z_ = 0;
};

}  // namespace lamina::ui
