#pragma once

#include <cmath>

#include "core/host_device.h"
#include "ops/presenter.h"

// The per-pixel maths of drawing a scene, which both back ends use so that their pictures agree.
namespace lamina {

/// The voxel under the centre of a pixel, along one axis. `start` is Viewport::left or top.
LAMINA_HD Index voxelUnder(int pixel, double start, double zoom) {
  return static_cast<Index>(std::floor(start + (pixel + 0.5) / zoom));
}

/// Maps a value to an entry of a colour map.
struct Contrast {
  double low = 0;
  double scale = 1;
  float gamma = 1;

  static Contrast of(const Shading& shading) {
    const auto [low, high] = shading.range;
    // Halving first keeps the widest range of doubles finite. An empty range is a step at its value.
    return {low, high > low ? 0.5 / (high / 2 - low / 2) : HUGE_VAL, static_cast<float>(shading.gamma)};
  }

  /// NaN takes the first colour.
  LAMINA_HD int entryFor(double value) const {
    const auto fraction = static_cast<float>((value - low) * scale);
    if (!(fraction > 0)) return 0;
    if (fraction >= 1) return 255;
    return static_cast<int>(std::rint(255 * (gamma == 1 ? fraction : std::pow(fraction, gamma))));
  }
};

LAMINA_HD std::uint32_t packPixel(Rgb colour) {
  return 0xFF000000U | std::uint32_t{colour.red} << 16 | std::uint32_t{colour.green} << 8 | colour.blue;
}

/// The sum of two pixels, with each byte held at 255.
LAMINA_HD std::uint32_t addPixels(std::uint32_t first, std::uint32_t second) {
  const std::uint32_t low_bits = (first & 0x7F7F7F7FU) + (second & 0x7F7F7F7FU);
  const std::uint32_t carries = ((first & second) | ((first | second) & low_bits)) & 0x80808080U;
  return (low_bits ^ ((first ^ second) & 0x80808080U)) | (carries >> 7) * 0xFFU;
}

/// `over` with an opacity from 0 to 255, on top of `under`.
LAMINA_HD std::uint32_t mixPixels(std::uint32_t under, std::uint32_t over, std::uint32_t opacity) {
  // Two bytes at a time, each divided by 255 and rounded to nearest.
  const auto mix = [=](int shift) {
    constexpr std::uint32_t kLanes = 0x00FF00FFU;
    const std::uint32_t sum =
        (under >> shift & kLanes) * (255 - opacity) + (over >> shift & kLanes) * opacity + 0x00800080U;
    return ((sum + (sum >> 8 & kLanes)) >> 8 & kLanes) << shift;
  };
  return mix(0) | mix(8);
}

/// The grey that is as bright as the brightest part of a pixel.
LAMINA_HD std::uint32_t greyOfPixel(std::uint32_t pixel) {
  const std::uint32_t red = pixel >> 16 & 255;
  const std::uint32_t green = pixel >> 8 & 255;
  const std::uint32_t blue = pixel & 255;
  const std::uint32_t most = red > green ? red : green;
  return 0xFF000000U | (most > blue ? most : blue) * 0x010101U;
}

/// A bright colour for every label. The hue turns by the golden angle from one label to the next, and the
/// lightness follows another irrational step, so labels that are close differ. No float is involved.
LAMINA_HD std::uint32_t labelPixel(std::uint64_t label) {
  constexpr std::uint32_t kHues[] = {0xFFFF5A5FU, 0xFFFF9A3CU, 0xFFF7DC3EU, 0xFF86DE45U, 0xFF2BD9A8U,
                                     0xFF38BDFFU, 0xFF6F86FFU, 0xFFBC72FFU, 0xFFFF66C4U, 0xFFFF5A5FU};
  const auto turn = static_cast<std::uint32_t>(label * 0x9E3779B97F4A7C15ULL >> 48) * 9;
  const std::uint32_t hue = mixPixels(kHues[turn >> 16], kHues[(turn >> 16) + 1], turn >> 8 & 255);
  const auto tone = static_cast<std::uint32_t>(label * 0x6A09E667F3BCC909ULL >> 57);
  return tone < 48 ? mixPixels(hue, 0xFF000000U, 48 - tone) : mixPixels(hue, 0xFFFFFFFFU, tone - 48);
}

/// The label that a sample stands for. Only 0 and NaN give 0.
template <class T>
LAMINA_HD std::uint64_t labelOfSample(T sample) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(sample);  // NOLINT(bugprone-signed-char-misuse)
  } else {
    const double size = std::fabs(static_cast<double>(sample));
    if (size >= 1 && size < 0x1p63) return static_cast<std::uint64_t>(size);
    return size > 0 ? 1 : 0;
  }
}

/// How one object is painted.
struct Ink {
  std::uint32_t fill_pixel = 0;
  std::uint32_t outline_pixel = 0;
  int fill = 0;
  int outline = 0;
  int outline_width = 1;
};

/// A Marking with a scene's styles, in the memory of the back end that draws.
struct Marker {
  int fill = 0;
  int outline = 0;
  int outline_width = 1;
  /// 0 unless it is a mask.
  std::uint32_t mask_pixel = 0;
  const LabelStyle* styles = nullptr;
  Index style_count = 0;

  static Marker of(const Marking& marking, const LabelStyle* styles, Index style_count) {
    return {
        marking.fill, marking.outline, marking.outline_width, marking.colour ? packPixel(*marking.colour) : 0,
        styles,       style_count};
  }

  LAMINA_HD Ink inkFor(std::uint64_t label) const {
    if (mask_pixel != 0) return {mask_pixel, mask_pixel, fill, outline, outline_width};
    // Where all labels from 1 on have a style, there is nothing to search for.
    const bool in_place =
        label - 1 < static_cast<std::uint64_t>(style_count) && styles[label - 1].label == label;
    Index first = in_place ? static_cast<Index>(label - 1) : 0;
    for (Index end = in_place ? first : style_count; first < end;) {
      const Index middle = (first + end) / 2;
      if (styles[middle].label < label) {
        first = middle + 1;
      } else {
        end = middle;
      }
    }
    const bool styled = first < style_count && styles[first].label == label;
    const std::uint32_t pixel = styled ? packPixel(styles[first].colour) : labelPixel(label);
    const Emphasis emphasis = styled ? styles[first].emphasis : Emphasis::Normal;
    if (emphasis == Emphasis::Selected) return {pixel, 0xFFFFFFFFU, fill, 255, 2 * outline_width};
    if (emphasis == Emphasis::Faint) return {pixel, pixel, 0, outline / 2, outline_width};
    return {pixel, pixel, fill, outline, outline_width};
  }

  /// The pixel of an object, over `under`. `label_at(down, right)` gives the label that is so many pixels
  /// away, where the edges of the block repeat. So an outline has one width at any zoom.
  template <class LabelAt>
  LAMINA_HD std::uint32_t paint(std::uint32_t under, std::uint64_t label, const Ink& ink,
                                const LabelAt& label_at) const {
    const auto differs = [&](int down, int right) {
      const std::uint64_t other = label_at(down, right);
      return mask_pixel != 0 ? other == 0 : other != label;
    };
    const int width = ink.outline_width;
    const bool on_rim = differs(0, -width) || differs(0, width) || differs(-width, 0) || differs(width, 0);
    // A tint over a channel's own colour would be muddy, so that fades twice as fast as the tint grows.
    if (ink.fill > 0) under = mixPixels(under, greyOfPixel(under), ink.fill < 128 ? 2 * ink.fill : 255);
    return mixPixels(under, on_rim ? ink.outline_pixel : ink.fill_pixel, on_rim ? ink.outline : ink.fill);
  }
};

/// As voxelUnder(), but counted from the start of `voxels` and held within them.
LAMINA_HD Index nearestVoxel(int pixel, double start, double zoom, Range voxels) {
  const Index voxel = voxelUnder(pixel, start, zoom);
  return (voxel < voxels.begin ? voxels.begin : voxel < voxels.end ? voxel : voxels.end - 1) - voxels.begin;
}

/// The voxels that a pixel covers along one axis, with their shares of it. Where voxels are no smaller than
/// pixels, it is the one under its middle.
struct Cover {
  Range voxels{};
  double from = 0;
  double to = 0;

  /// The pixel's middle lies over `within`, and what lies beyond that is left out.
  LAMINA_HD static Cover of(int pixel, double start, double zoom, Range within) {
    const auto middle = static_cast<double>(voxelUnder(pixel, start, zoom));
    const bool spans = std::fabs(zoom) < 1;
    const int lower = zoom > 0 ? pixel : pixel + 1;
    const int upper = zoom > 0 ? pixel + 1 : pixel;
    const double from = spans ? std::fmax(start + lower / zoom, static_cast<double>(within.begin)) : middle;
    const double to = spans ? std::fmin(start + upper / zoom, static_cast<double>(within.end)) : middle + 1;
    return {{static_cast<Index>(from), static_cast<Index>(std::ceil(to))}, from, to};
  }

  LAMINA_HD float weightOf(Index voxel) const {
    const auto begin = static_cast<double>(voxel);
    return static_cast<float>((to < begin + 1 ? to : begin + 1) - (from > begin ? from : begin)) /
           static_cast<float>(to - from);
  }
};

LAMINA_HD bool averages(const Viewport& viewport) {
  return viewport.zoom < 1 || std::fabs(viewport.zoomDown()) < 1;
}

/// For a mean of bytes.
LAMINA_HD std::uint8_t nearestByte(float mean) {
  return static_cast<std::uint8_t>(static_cast<int>(std::rint(mean < 255 ? mean : 255)));
}

/// How far from a stroke's middle line the middle of a pixel can be touched by it.
LAMINA_HD float reachOfStroke(const Stroke& stroke) {
  return stroke.width / 2 + 0.5F;
}

LAMINA_HD std::uint32_t paintStroke(std::uint32_t under, const Stroke& stroke, int row, int column) {
  const float x = static_cast<float>(column) + 0.5F - stroke.from_x;
  const float y = static_cast<float>(row) + 0.5F - stroke.from_y;
  const float across = stroke.to_x - stroke.from_x;
  const float down = stroke.to_y - stroke.from_y;
  const float length_squared = across * across + down * down;
  const float aside = x * down - y * across;
  const float reach = reachOfStroke(stroke);
  if (aside * aside > reach * reach * length_squared) return under;

  const float along = x * across + y * down;
  const float nearest = along <= 0 ? 0 : along < length_squared ? along / length_squared : 1;
  const float apart_x = x - nearest * across;
  const float apart_y = y - nearest * down;
  const float covered = reach - std::sqrt(apart_x * apart_x + apart_y * apart_y);
  if (!(covered > 0)) return under;
  return mixPixels(under, packPixel(stroke.colour),
                   nearestByte((covered < 1 ? covered : 1) * static_cast<float>(stroke.opacity)));
}

}  // namespace lamina
