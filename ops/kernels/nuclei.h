#pragma once

#include <cmath>

#include "core/box.h"
#include "core/host_device.h"

// The steps of segment-nuclei that are not ordinary filters. Inputs and outputs are float32 volumes unless
// they are masks, and the output may be an input of which only the same voxel is read.
namespace lamina {

/// Gives NaN the lowest value of a range, and infinities its ends.
struct ClampToRange {
  float low = 0;
  float high = 0;
};

/// From an image and the maximum around each voxel: the voxels that are that maximum, and NaN for the rest.
struct KeepSummits {};

/// Where the outline of a nucleus lies.
struct OutlineLevel {
  /// The top of the background.
  float ground = 0;
  /// How far up from there to the peak.
  float share = 0;

  LAMINA_HD float at(float peak) const { return ground + share * (peak - ground); }
};

/// From an image, the peak that each voxel belongs to and the highest peak further around, to a uint8 mask of
/// what is outside all nuclei.
struct MarkBackground {
  OutlineLevel outline{};
  /// A lower peak has no nucleus.
  float least_peak = 0;
  /// A nucleus glows with this share of its peak, up to `most_glow`. The outline of a dim neighbour keeps
  /// above that, or else at `highest_share` of its own peak.
  float glow_share = 0;
  float most_glow = 0;
  float highest_share = 0;

  LAMINA_HD bool isInside(float value, float peak, float brightest) const {
    const bool above_glow =
        value > glow_share * brightest || value > most_glow || value > highest_share * peak;
    return peak > least_peak && value > outline.at(peak) && above_glow;
  }
};

/// From the distance to the background, an image and its peaks, to the heights on which nuclei are parted:
/// the distance, lowered where a nucleus is dim, so that a dark seam counts as a neck does.
struct WeighDistances {
  OutlineLevel outline{};

  LAMINA_HD float apply(float distance, float value, float peak) const {
    // Far more than any nucleus is deep, in diameters. Without any background the distance is infinite.
    constexpr float kDeepest = 100;
    // A hole that has been filled is no seam.
    const float weight = value > outline.at(peak) && value < peak ? 0.5F + 0.5F * value / peak : 1;
    return weight * (distance < kDeepest ? distance : kDeepest);
  }
};

/// The length of the gradient of an image, by central differences. Edges repeat.
struct Steepness {
  /// The voxels along each axis that make the unit of length. With 0 the axis is left out.
  Zyx<float> unit{};
};

/// From a steepness, the distance to the background and the peaks: the steepness as a multiple of what an
/// outline must have, within `depth` of the background. NaN elsewhere.
struct RateOutlines {
  float depth = 0;
  /// It must have both.
  float least = 0;
  float least_per_peak = 0;

  LAMINA_HD float apply(float steepness, float distance, float peak) const {
    const float needed = least_per_peak * peak > least ? least_per_peak * peak : least;
    return distance < depth ? steepness / needed : NAN;
  }
};

}  // namespace lamina
