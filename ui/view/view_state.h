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

/// How masks and labels lie over their grey image.
enum class ObjectLook : std::uint8_t { Filled, Outlines, Alone };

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
  ObjectLook object_look = ObjectLook::Filled;
  /// From 0 to 1. Each look keeps its own.
  double fill_opacity = 0.4;
  double outline_opacity = 1;

  /// With the default filled in.
  ChannelStyle styleOf(const StackInfo& info, Index c) const;
  Limits limitsOf(const StackInfo& info, Index c) const;
  Shading shadingOf(const StackInfo& info, Index c) const;
  /// Whether channel `c` of a picture is drawn.
  bool shows(const preview::Picture& picture, Index c) const;
  /// Adds the picture's layers and objects to a scene. `outline_width` is in device pixels.
  void addToScene(const preview::Picture& picture, int outline_width, Scene& scene) const;

  /// Brings the limits up to date with a picture. With `hold`, it only adds those that are missing.
  void follow(const preview::Picture& picture, bool is_source, bool hold);
  /// A huge plane is entered at 100%, since to fit it would be to read all of it.
  void enterSeries(Index index, const Shape& shape);

  bool operator==(const ViewState&) const = default;
};

/// The view in which a stack opens.
ViewState openingView(std::string_view file_name, Index series, const StackInfo& info);

}  // namespace lamina::ui
