#include "ui/view/readout.h"

#include "core/text.h"

namespace lamina::ui {

bool Spot::isIn(const Shape& shape) const {
  return Range{0, shape.z}.contains(voxel.z) && Range{0, shape.y}.contains(voxel.y) &&
         Range{0, shape.x}.contains(voxel.x);
}

std::string readout(const preview::Picture& picture, const ViewState& view, const Zyx<Index>& voxel,
                    const std::vector<std::string>& values) {
  const StackInfo& info = picture.shaded->info;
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
  if (values.empty()) return join(parts, "   ");
  if (picture.objects) {
    parts.push_back(
        concat(picture.node->info.kind == StackKind::Mask ? "mask" : "label", " = ", values.back()));
    if (picture.shaded == picture.node) return join(parts, "   ");
  }
  for (std::size_t i = 0; i < picture.slices.size(); ++i) {
    const Index c = picture.slices[i].block.box.c;
    if (view.shows(picture, c))
      parts.push_back(concat(info.shape.c > 1 ? view.styleOf(info, c).name : "value", " = ", values.at(i)));
  }
  return join(parts, "   ");
}

}  // namespace lamina::ui
