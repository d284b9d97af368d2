#include "ui/view/readout.h"

#include "core/text.h"

namespace lamina::ui {

std::string readout(const preview::Picture& picture, const ViewState& view, const Zyx<Index>& voxel,
                    Index row, Index column, const ValueReader& read) {
  const StackInfo& info = picture.shaded->info;
  for (int axis = 0; axis < 3; ++axis) {
    if (!Range{0, info.shape.size()[axis]}.contains(voxel[axis])) return {};
  }

  std::vector<std::string> indices;
  std::vector<std::string> lengths;
  for (int axis = 2; axis >= (info.shape.z > 1 ? 0 : 1); --axis) {
    indices.push_back(concat("zyx"[axis], " ", voxel[axis]));
    if (const std::optional<double> spacing = info.calibration.spacing[axis]) {
      lengths.push_back(formatNumber(static_cast<double>(voxel[axis]) * *spacing, 5));
    }
  }
  std::vector<std::string> parts{join(indices, ", ")};
  if (info.calibration.unit && lengths.size() >= 2) {
    parts.push_back(concat("(", join(lengths, ", "), " ", symbolOf(*info.calibration.unit), ")"));
  }
  if (picture.objects && picture.objects->box.y.contains(row) && picture.objects->box.x.contains(column)) {
    parts.push_back(concat(picture.node->info.kind == StackKind::Mask ? "mask" : "label", " = ",
                           read(*picture.objects, row, column)));
    if (picture.shaded == picture.node) return join(parts, "   ");
  }
  for (const preview::Slice& slice : picture.slices) {
    const Box& box = slice.block.box;
    if (!view.shows(picture, box.c) || !box.y.contains(row) || !box.x.contains(column)) continue;
    parts.push_back(concat(info.shape.c > 1 ? view.styleOf(info, box.c).name : "value", " = ",
                           read(slice.block, row, column)));
  }
  return join(parts, "   ");
}

}  // namespace lamina::ui
