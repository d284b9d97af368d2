#pragma once

#include <array>
#include <optional>
#include <string>

#include "io/dataset.h"
#include "ui/view/view_state.h"

namespace lamina::ui {

/// What can be scrubbed.
enum class Axis : std::uint8_t { Series, Channel, Z, Time };

inline constexpr std::array kAxes = {Axis::Series, Axis::Channel, Axis::Z, Axis::Time};

std::string_view nameOf(Axis axis);

/// The key that is held while stepping.
enum class StepKey : std::uint8_t { Plain, Control, Alt };

struct Stride {
  Axis axis = Axis::Z;
  Index steps = 1;
};

/// The axes of the stack on show.
struct Axes {
  const io::Dataset& dataset;
  const StackInfo& info;

  Index length(Axis axis) const;
  Index indexIn(const ViewState& view, Axis axis) const;
  /// Stops at the ends.
  void moveTo(ViewState& view, Axis axis, Index index) const;
  /// Its name, depth or time. Empty if that is not known.
  std::string describe(Axis axis, Index index) const;

  /// What a step does. As in ImageJ, a plain one moves along the first of time, z, channel and series that
  /// has more than one position. Control moves along the second. Alt changes the channel, or else takes ten
  /// steps.
  std::optional<Stride> strideFor(StepKey key) const;
};

}  // namespace lamina::ui
