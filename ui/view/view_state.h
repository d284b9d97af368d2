#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "pipeline/preview/reports.h"
#include "ui/view/camera.h"
#include "ui/view/limits.h"

namespace lamina::ui {

struct ChannelStyle {
  /// One of colourMapNames(), or empty for the default.
  std::string colour_map{};
  double gamma = 1;

  bool operator==(const ChannelStyle&) const = default;
};

/// Limits are kept for each channel, type and kind, so a step that changes the type leaves its input's alone.
using LimitsKey = std::tuple<Index, SampleType, StackKind>;

inline LimitsKey limitsKey(const StackInfo& info, Index c) {
  return {c, info.type, info.kind};
}

/// How a stack is being looked at. None of it changes a voxel.
struct ViewState {
  Index series = 0;
  /// It may lie outside the stack on show, so that it is still there after a look at a projection.
  preview::Position position{};
  Camera camera{};
  bool composite = false;
  std::set<Index> hidden_channels{};
  std::map<Index, ChannelStyle> styles{};
  std::map<LimitsKey, Limits> limits{};
  /// Where, from 0 to 1, the canvas is split between the selected step's input and its result.
  std::optional<double> split{};
  /// The step's input takes the whole canvas.
  bool peek = false;

  /// With the default filled in.
  ChannelStyle styleOf(const StackInfo& info, Index c) const;
  Limits limitsOf(const StackInfo& info, Index c) const;
  Shading shadingOf(const StackInfo& info, Index c) const;
  /// Whether channel `c` of a picture is drawn.
  bool shows(const preview::Picture& picture, Index c) const;
  std::vector<Layer> layersOf(const preview::Picture& picture) const;

  /// Brings the limits up to date with a picture. With `hold`, it only adds those that are missing.
  void follow(const preview::Picture& picture, bool is_source, bool hold);
  /// A huge plane is entered at 100%, since to fit it would be to read all of it.
  void enterSeries(Index index, const Shape& shape);

  bool operator==(const ViewState&) const = default;
};

/// The view in which a stack opens.
ViewState openingView(Index series, const StackInfo& info);

}  // namespace lamina::ui
