#pragma once

#include <map>
#include <set>
#include <string>
#include <tuple>

#include "figure/look/limits.h"
#include "ops/presenter.h"
#include "pipeline/preview/reports.h"

namespace lamina {

struct ChannelStyle {
  /// kFileColours or a name for findColourMap(), or empty for the default. With `lut`, the name of its file.
  std::string colour_map{};
  double gamma = 1;
  /// In place of the file's, unless it is empty.
  std::string name{};
  /// The colours of a .lut file, so that the file is not needed again.
  std::optional<ColourMap> lut{};

  bool operator==(const ChannelStyle&) const = default;
};

/// How masks and labels lie over their grey image.
enum class ObjectLook : std::uint8_t { Filled, Outlines, Alone };

/// Limits are kept for each channel, type and kind, so a step that changes the type leaves its input's alone.
using LimitsKey = std::tuple<Index, SampleType, StackKind>;

inline LimitsKey limitsKey(const StackInfo& info, Index c) {
  return {info.originOf(c), info.type, info.kind};
}

/// How the values of a stack become colours, in the window and in figures.
struct Appearance {
  bool composite = false;
  /// A composite has a panel for each of its channels, before that of their blend.
  bool side_by_side = false;
  /// These three go by StackInfo::originOf, so they stay on a channel when a step renumbers it.
  std::set<Index> hidden_channels{};
  std::map<Index, ChannelStyle> styles{};
  std::map<LimitsKey, Limits> limits{};
  ObjectLook object_look = ObjectLook::Filled;
  /// From 0 to 1. Each look keeps its own.
  double fill_opacity = 0.4;
  double outline_opacity = 1;

  /// Whether channels stand side by side, if there are several.
  bool isApart() const { return composite && side_by_side; }
  void setApart(bool apart) {
    side_by_side = apart;
    composite = composite || apart;
  }

  bool hides(const StackInfo& info, Index c) const { return hidden_channels.contains(info.originOf(c)); }
  /// With the defaults filled in. A channel that nobody has named is "Channel 1".
  ChannelStyle styleOf(const StackInfo& info, Index c) const;
  Limits limitsOf(const StackInfo& info, Index c) const;
  Shading shadingOf(const StackInfo& info, Index c) const;
  /// Whether channel `c` of a picture is drawn.
  bool shows(const preview::Picture& picture, Index c) const;
  /// Adds the picture's layers and objects to a scene. `outline_width` is in device pixels.
  void addToScene(const preview::Picture& picture, int outline_width, Scene& scene) const;

  bool operator==(const Appearance&) const = default;
};

/// How a stack looks until the user chooses. Its limits are still to be fitted.
Appearance openingAppearance(std::string_view file_name, const StackInfo& info);

}  // namespace lamina
