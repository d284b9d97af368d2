#pragma once

#include "figure/figure.h"

namespace lamina::ui {

/// What the user has chosen in the export dialog. The rest of a figure is as the window shows it.
struct FigureChoices {
  /// Without one, the window's own view.
  std::optional<views::SlabMethod> projection{};
  /// Where the window is zoomed in, only what it shows.
  bool only_in_view = true;
  bool side_by_side = false;
  Marks marks{};
  std::optional<figure::Sweep> montage{};
  std::optional<figure::Sweep> movie{};
  /// As in figure::Figure.
  int frames_per_second = 10;
  int columns = 0;
  int width = 0;
  int height = 0;
  int text_size = 0;

  /// `on_show` is the window's view of a stack with that `info`.
  figure::Figure appliedTo(figure::Figure on_show, const StackInfo& info) const;
  /// Drops the sweeps that the figure no longer has room for.
  void keepWithin(const figure::Figure& on_show, const StackInfo& info);
};

}  // namespace lamina::ui
