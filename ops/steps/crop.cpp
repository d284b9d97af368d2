#include "core/error.h"
#include "core/text.h"
#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"

namespace lamina::steps {
namespace {

/// What NumPy takes of a whole axis. There may be none.
Pick picked(const Pick& whole, const Indices& indices) {
  const Index length = whole.count;
  const auto fromFront = [length](Index index) { return index < 0 ? index + length : index; };
  if (indices.single) {
    const Index index = fromFront(indices.start.value_or(0));
    return {whole.axis, Range{0, length}.contains(index) ? 1 : 0, index};
  }
  const bool forward = indices.step > 0;
  const Index front = forward ? 0 : -1;
  const Index back = front + length;
  const auto bound = [&](std::optional<Index> index, Index otherwise) {
    return index ? std::clamp(fromFront(*index), front, back) : otherwise;
  };
  const Index start = bound(indices.start, forward ? front : back);
  const Index stop = bound(indices.stop, forward ? back : front);
  const Index distance = std::max<Index>(0, forward ? stop - start : start - stop);
  return {whole.axis, divideUp(distance, std::abs(indices.step)), start, indices.step};
}

std::vector<Parameter> cropParameters() {
  const auto along = [](const char* name, const char* label, const char* help) {
    return Parameter{.name = name, .label = label, .help = help, .type = ParameterType::Indices};
  };
  return {along("t", "Time points", "The time points to keep."),
          along("c", "Channels", "The channels to keep."), along("z", "Slices", "The slices to keep."),
          along("y", "Rows", "The rows to keep, from the top."),
          along("x", "Columns", "The columns to keep, from the left.")};
}

std::unique_ptr<Plan> planCrop(const Arguments& arguments, std::span<const StackInfo> inputs) {
  Picks picks(inputs[0].shape);
  for (const Parameter& parameter : cropParameters()) {
    if (!arguments.has(parameter.name)) continue;
    const auto& indices = arguments.get<Indices>(parameter.name);
    Pick& pick = picks.named(parameter.name);
    const Index length = pick.count;
    pick = picked(pick, indices);
    if (pick.count > 0) continue;
    throw UsageError(concat(parameter.name, "=", formatValue(parameter, indices),
                            " keeps nothing: the stack has ", lowerCase(parameter.label), " 0 to ",
                            length - 1, ", and a range ends before its STOP."));
  }
  return planRearrangement(inputs[0], picks);
}

/// A field to type into for each axis that can be cut.
ArgumentTexts suggestCrop(const StackInfo& input) {
  ArgumentTexts texts;
  for (const Pick& pick : Picks(input.shape)) {
    if (pick.count > 1) texts[std::string(1, Picks::kAxisNames[pick.axis])] = ":";
  }
  return texts;
}

}  // namespace

Operation crop() {
  return {
      .name = "crop",
      .title = "Crop",
      .group = "Geometry",
      .help =
          "Keeps a part of the stack. Each axis takes one index or START:STOP[:STEP] as in NumPy: counted "
          "from "
          "0, without STOP, and from the end if negative. A step widens the voxel size or the frame "
          "interval.",
      .other_names = {"Make Substack", "Duplicate", "Split Channels", "Slice Keeper", "Reduce", "subset",
                      "trim"},
      .parameters = cropParameters(),
      .any_type = true,
      .suggest = suggestCrop,
      .plan = planCrop,
  };
}

}  // namespace lamina::steps
