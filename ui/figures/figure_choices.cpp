#include "ui/figures/figure_choices.h"

#include "figure/layout.h"

namespace lamina::ui {

figure::Figure FigureChoices::appliedTo(figure::Figure on_show, const StackInfo& info) const {
  figure::Figure figure = std::move(on_show);
  views::Cut& cut = figure.sight.cut;
  if (projection && info.shape.z > 1) {
    if (cut.view == views::View::Volume) cut.view = views::View::XY;
    cut.thickness = views::Cut::kWholeDepth;
    cut.method = *projection;
    // Limits that were fitted to slices do not suit their projection.
    std::erase_if(figure.appearance.limits,
                  [](const auto& entry) { return entry.second.origin != Limits::Origin::User; });
  }
  if (!only_in_view) figure.region.reset();
  figure.appearance.setApart(side_by_side);
  figure.marks = marks;
  figure.montage = montage;
  figure.movie = movie;
  figure.frames_per_second = frames_per_second;
  figure.columns = columns;
  figure.width = width;
  figure.height = height;
  figure.text_size = text_size;
  return figure;
}

void FigureChoices::keepWithin(const figure::Figure& on_show, const StackInfo& info) {
  const views::Cut cut = appliedTo(on_show, info).sight.cut;
  for (std::optional<figure::Sweep>* chosen : {&montage, &movie}) {
    const figure::Sweep sweep = chosen->value_or(figure::Sweep{});
    const Index length = figure::lengthOf(sweep.course, cut, info.shape);
    if (length < 2 || sweep.begin >= length || sweep.end > length) chosen->reset();
  }
}

}  // namespace lamina::ui
