#include "figure/stickers.h"

#include <cmath>

#include "core/text.h"
#include "figure/font.h"
#include "ops/shade.h"

namespace lamina::figure {
namespace {

constexpr Rgb kInk{255, 255, 255};

/// One below the other. `align` is 0 for the left, 1 for the middle and 2 for the right.
Raster stacked(const std::vector<Raster>& parts, int align, int gap) {
  int width = 0;
  int height = 0;
  for (const Raster& part : parts) {
    width = std::max(width, part.width);
    height += part.height + gap;
  }
  Raster all = Raster::blank(width, std::max(0, height - gap));
  int y = 0;
  for (const Raster& part : parts) {
    all.paste(part, (width - part.width) * align / 2, y);
    y += part.height + gap;
  }
  return all;
}

Raster drawCaptions(const std::vector<Caption>& captions, int align, int most_width, Font& font) {
  std::vector<Raster> lines;
  lines.reserve(captions.size());
  for (const Caption& caption : captions)
    lines.push_back(font.write(caption.text, caption.colour, most_width));
  return stacked(lines, align, 0);
}

Raster drawScaleBar(const ScaleBar& bar, int text_size, int most_width, Font& font) {
  Raster rule = Raster::blank(bar.pixels, std::max(2, (text_size + 2) / 4));
  rule.fill({0, 0, rule.width, rule.height}, kInk);
  return stacked({font.write(bar.text, kInk, most_width), rule}, 1, text_size / 8);
}

/// With enough digits to tell it from the other end of the range.
std::string textOfEnd(double value, const Interval& range) {
  const double resolution = (range.high / 2 - range.low / 2) / 100;
  const double digits = std::max(std::ceil(std::log10(std::abs(value) / resolution)),
                                 std::abs(value) < 1e6 ? std::ceil(std::log10(std::abs(value) + 1)) : 0);
  const std::string text = formatNumber(value, digits > 3 ? static_cast<int>(std::min(digits, 17.0)) : 3);
  return text.starts_with('-') ? "−" + text.substr(1) : text;
}

/// Values run evenly along it, so gamma shows in its colours.
Raster drawColourBar(const Shading& shading, int text_size, int width, Font& font) {
  const Raster low = font.write(textOfEnd(shading.range.low, shading.range), kInk, 2 * width);
  const Raster high = font.write(textOfEnd(shading.range.high, shading.range), kInk, 2 * width);
  width = std::max(width, low.width + text_size + high.width);
  const int frame = std::max(1, text_size / 20);
  const int thickness = std::max(3, text_size / 2) + 2 * frame;
  Raster bar = Raster::blank(width, font.height() + thickness);
  bar.paste(low, 0, 0);
  bar.paste(high, width - high.width, 0);
  bar.fill({0, font.height(), width, thickness}, kInk);
  const Contrast contrast = Contrast::of({.gamma = shading.gamma});
  const int steps = width - 2 * frame;
  for (int x = 0; x < steps; ++x) {
    bar.fill({frame + x, font.height() + frame, 1, thickness - 2 * frame},
             shading.colours[contrast.entryFor(x / (steps - 1.0))]);
  }
  return bar;
}

}  // namespace

std::vector<Sticker> drawLegend(const Legend& legend, const Area& area, int text_size) {
  std::vector<Sticker> stickers;
  if (legend == Legend{}) return stickers;
  const int margin = std::min(text_size * 3 / 4, area.width / 20);
  const int room = area.width - 2 * margin;
  const int rim = std::max(1, text_size / 12);
  const auto stick = [&](const Raster& raster, bool right, bool bottom, int inset = 0) {
    if (raster.pixels.empty()) return;
    // A line of text has some room above its letters.
    const int y = bottom ? area.height - margin - raster.height - inset : margin * 3 / 4 + inset;
    stickers.push_back({area.x + (right ? area.width - margin - raster.width : margin) - rim,
                        area.y + y - rim, withHalo(raster, rim)});
  };
  // Where two corners would meet, the second moves inward.
  const auto inset_beside = [&](const Raster& first, const Raster& second) {
    return first.width > 0 && first.width + text_size / 2 + second.width > room ? first.height + text_size / 4
                                                                                : 0;
  };

  Font font(text_size);
  const Raster stamps = drawCaptions(legend.stamps, 0, room, font);
  const Raster names = drawCaptions(legend.names, 2, room, font);
  stick(stamps, false, false);
  // A name lies on its own channel's colour, from which a rim would not set it off.
  if (!names.pixels.empty()) {
    const int beside = std::min(margin, text_size / 3);
    const int above = text_size / 10;
    stickers.push_back({area.x + area.width - margin - names.width - beside,
                        area.y + margin * 3 / 4 + inset_beside(stamps, names) - above,
                        onPlate(names, beside, above)});
  }

  const Raster scale = legend.scale_bar ? drawScaleBar(*legend.scale_bar, text_size, room, font) : Raster{};
  stick(scale, true, true);
  if (legend.colour_bars.empty()) return stickers;
  Font small(std::max(text_size * 4 / 5, std::min(text_size, 10)));
  std::vector<Raster> bars;
  bars.reserve(legend.colour_bars.size());
  for (const Shading& shading : legend.colour_bars)
    bars.push_back(drawColourBar(shading, text_size, std::max(8, std::min(7 * text_size, room / 2)), small));
  const Raster colours = stacked(bars, 0, text_size / 3);
  const bool on_right = legend.leaves_room_for_axes;
  stick(colours, on_right, true, on_right ? scale.height + text_size / 2 : inset_beside(scale, colours));
  return stickers;
}

}  // namespace lamina::figure
