#pragma once

#include "ops/kernels/nuclei.h"
#include "ops/nuclei/scale.h"

namespace lamina::nuclei {

/// What a volume shows of its background and its nuclei, in grey levels above the local background. Parts
/// that are exactly flat, such as padding, have no say.
struct Levels {
  /// The lower quartile of the steepness, per diameter. It is the background's even where nuclei are crowded.
  double roughness = 0;
  /// The peak of a usual nucleus, or 0 if nothing stands out.
  double usual_peak = 0;

  /// How high the background's own bumps get: what it climbs in about a radius.
  double backgroundRise() const { return 0.55 * roughness; }
};

Steepness steepnessFor(const Scale& scale);

/// `summits` is the result of KeepSummits, and is overwritten.
Levels measureLevels(Workspace& work, const Scale& scale, const Block& image, const Block& summits);

}  // namespace lamina::nuclei
