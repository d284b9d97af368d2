#pragma once

#include <optional>

#include "ops/trail.h"
#include "pipeline/graph.h"

namespace lamina::ui {

/// Keeps the view at one depth of the specimen while steps move its slices, as crop and bin do.
class DepthKeeper {
 public:
  /// The slice of `shown` that lies where slice `z` of the last stack did.
  Index follow(const Node& shown, Index z);
  /// The next slice is already counted in its own stack, as that of a saved view is.
  void takeNextAsItIs() { as_it_is_ = true; }

 private:
  /// Of the last stack that had depth. Missing before the first.
  std::optional<Trail> trail_;
  Shape shape_;
  /// In the source. It is kept while the user does not move, so that going back loses nothing.
  Place place_{};
  std::optional<Index> z_;
  bool as_it_is_ = false;
};

}  // namespace lamina::ui
