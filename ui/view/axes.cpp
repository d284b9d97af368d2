#include "ui/view/axes.h"

#include <algorithm>

#include "core/text.h"

namespace lamina::ui {

std::string_view nameOf(Axis axis) {
  constexpr std::array kNames = {"Series", "Channel", "Z", "Time"};
  return kNames.at(static_cast<std::size_t>(axis));
}

Index Axes::length(Axis axis) const {
  const std::array<Index, kAxes.size()> lengths = {std::ssize(dataset.series), info.shape.c, info.shape.z,
                                                   info.shape.t};
  return lengths.at(static_cast<std::size_t>(axis));
}

Index Axes::indexIn(const ViewState& view, Axis axis) const {
  const preview::Position at = view.position.within(info.shape);
  return std::array{view.series, at.c, at.z, at.t}.at(static_cast<std::size_t>(axis));
}

void Axes::moveTo(ViewState& view, Axis axis, Index index) const {
  index = std::clamp<Index>(index, 0, length(axis) - 1);
  preview::Position& at = view.position;
  *std::array{&view.series, &at.c, &at.z, &at.t}.at(static_cast<std::size_t>(axis)) = index;
}

std::string Axes::describe(Axis axis, Index index) const {
  const Calibration& calibration = info.calibration;
  const auto steps = static_cast<double>(index);
  if (axis == Axis::Series) return dataset.series[index].name;
  if (axis == Axis::Channel) return info.channel(index).name;
  if (axis == Axis::Z && calibration.spacing.z && calibration.unit) {
    return concat(formatNumber(steps * *calibration.spacing.z, 5), " ", symbolOf(*calibration.unit));
  }
  if (axis == Axis::Time && calibration.frame_interval_s) {
    return concat(formatNumber(steps * *calibration.frame_interval_s, 5), " s");
  }
  return {};
}

std::optional<Stride> Axes::strideFor(StepKey key) const {
  std::vector<Axis> axes(kAxes.rbegin(), kAxes.rend());
  std::erase_if(axes, [this](Axis axis) { return length(axis) < 2; });
  if (axes.empty()) return std::nullopt;
  if (key == StepKey::Alt) return info.shape.c > 1 ? Stride{Axis::Channel} : Stride{axes.front(), 10};
  return Stride{key == StepKey::Control && axes.size() > 1 ? axes[1] : axes.front()};
}

}  // namespace lamina::ui
