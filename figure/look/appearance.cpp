#include "figure/look/appearance.h"

#include <cmath>

#include "core/text.h"
#include "figure/look/colour_maps.h"

namespace lamina {
namespace {

int opacityByte(double opacity) {
  return static_cast<int>(std::lround(255 * std::clamp(opacity, 0.0, 1.0)));
}

/// Most files of labels do not say that they are, but by a name such as cells_labels.tif or
/// cells_cp_masks.png.
bool isNamedAsLabels(std::string_view file_name) {
  const std::string name = lowerCase(file_name);
  return std::ranges::any_of(std::array{"_label.", "labels.", "_masks.", "_seg."},
                             [&](const char* ending) { return name.find(ending) != std::string::npos; });
}

}  // namespace

ChannelStyle Appearance::styleOf(const StackInfo& info, Index c) const {
  const auto chosen = styles.find(info.originOf(c));
  ChannelStyle style = chosen == styles.end() ? ChannelStyle{} : chosen->second;
  if (style.colour_map.empty()) style.colour_map = defaultColourMap(info, c);
  if (style.name.empty()) style.name = info.channel(c).name;
  if (style.name.empty()) style.name = concat("Channel ", c);
  return style;
}

Limits Appearance::limitsOf(const StackInfo& info, Index c) const {
  const auto found = limits.find(limitsKey(info, c));
  return found == limits.end() ? Limits{} : found->second;
}

Shading Appearance::shadingOf(const StackInfo& info, Index c) const {
  const ChannelStyle style = styleOf(info, c);
  std::optional<ColourMap> colours = style.lut;
  if (!colours)
    colours = style.colour_map == kFileColours ? info.channel(c).colours : findColourMap(style.colour_map);
  return {limitsOf(info, c).range, style.gamma, colours ? *colours : builtInColourMaps().front().colours};
}

bool Appearance::shows(const preview::Picture& picture, Index c) const {
  if (picture.shaded->info.shape.c == 1) return true;
  return composite ? !hides(picture.shaded->info, c) : c == picture.position.c;
}

void Appearance::addToScene(const preview::Picture& picture, int outline_width, Scene& scene) const {
  const StackInfo& info = picture.shaded->info;
  for (const preview::Slice& slice : picture.slices) {
    const Index c = slice.block.box.c;
    if (!shows(picture, c) || (picture.objects && object_look == ObjectLook::Alone)) continue;
    if (styleOf(info, c).colour_map != kLabelColours) {
      scene.layers.push_back({slice.block, shadingOf(info, c)});
    } else if (!picture.objects) {
      scene.objects.push_back({slice.block, {.outline_width = outline_width}});
    }
  }
  if (!picture.objects) return;

  Marking marking{.outline_width = outline_width};
  if (object_look == ObjectLook::Outlines) {
    marking = {0, opacityByte(outline_opacity), outline_width};
  } else if (!scene.layers.empty()) {
    // The rim is stronger, so that objects stay apart under a light tint.
    marking = {opacityByte(fill_opacity), opacityByte(2.5 * fill_opacity), outline_width};
  }
  if (picture.node->info.kind == StackKind::Mask)
    marking.colour = scene.layers.empty() ? Rgb{255, 255, 255} : kMaskColour;
  scene.objects.push_back({*picture.objects, marking});
}

Appearance openingAppearance(std::string_view file_name, const StackInfo& info) {
  constexpr Index kMostChannelsBlended = 7;
  Appearance appearance{.composite = info.shape.c <= kMostChannelsBlended};
  if (info.shape.c == 1 && !isFloat(info.type) && isNamedAsLabels(file_name))
    appearance.styles[0].colour_map = kLabelColours;
  return appearance;
}

}  // namespace lamina
