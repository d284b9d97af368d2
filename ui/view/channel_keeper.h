#pragma once

#include <optional>
#include <vector>

#include "pipeline/graph.h"
#include "ui/view/view_state.h"

namespace lamina::ui {

/// Keeps names, colours and limits on their channels while steps renumber those, as crop does. The view
/// numbers the channels on show as their stack does, and the others after them, so going back loses nothing.
class ChannelKeeper {
 public:
  /// Renumbers `view` from the last stack to `shown`. The first is taken as it is.
  void follow(const Node& shown, ViewState& view);

 private:
  /// For each channel of the last stack, its number in the source, or a higher one if a step has added it.
  std::optional<std::vector<Index>> origins_;
};

}  // namespace lamina::ui
