#pragma once

#include <string>

#include "ui/view/view_state.h"

namespace lamina::ui {

/// A voxel, and where it is in a plane.
struct Spot {
  views::View view = views::View::XY;
  Zyx<Index> voxel{};
  Index row = 0;
  Index column = 0;

  bool isIn(const Shape& shape) const;
  bool operator==(const Spot&) const = default;
};

/// "x 12, y 40, z 3   (3, 10, 1.5 µm)   value = 1021", with the label and the value of each channel on show.
/// `values` has one for each slice of the picture and then one for its objects, or none.
std::string readout(const preview::Picture& picture, const ViewState& view, const Zyx<Index>& voxel,
                    const std::vector<std::string>& values);

}  // namespace lamina::ui
