#pragma once

#include <functional>
#include <string>

#include "ui/view/view_state.h"

namespace lamina::ui {

/// Gives the exact value of a voxel of a block, as Presenter::readValue does.
using ValueReader = std::function<std::string(const Block& block, Index y, Index x)>;

/// "x 12, y 40, z 3   (3, 10, 1.5 µm)   value = 1021", with the label and the value of each channel on show.
/// Empty outside the stack. The picture's blocks have `voxel` at `row` and `column`.
std::string readout(const preview::Picture& picture, const ViewState& view, const Zyx<Index>& voxel,
                    Index row, Index column, const ValueReader& read);

}  // namespace lamina::ui
