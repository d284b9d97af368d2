#include "ops/restoration/optics.h"

#include <cmath>
#include <numbers>

namespace lamina::steps {
namespace {

using std::numbers::pi;

/// Of the widest ray's angle to the axis.
double apertureSine(const Optics& optics) {
  return optics.numerical_aperture / optics.refractive_index;
}

/// The length that the details of a slice scale with.
double lateralUnit(const Optics& optics) {
  return optics.wavelength_um / optics.numerical_aperture;
}

/// From the focus to the first dark ring.
double airyRadius(const Optics& optics) {
  return 0.61 * lateralUnit(optics);
}

/// From the focus to the first dark point on the axis.
double focalDepth(const Optics& optics) {
  return optics.wavelength_um / (optics.refractive_index * (1 - std::cos(std::asin(apertureSine(optics)))));
}

/// How far from the axis light is followed, for slices up to `depth` from the focus.
double lateralExtent(const Optics& optics, double depth) {
  if (optics.pinhole) return (3 + *optics.pinhole) * airyRadius(optics);
  return 4 * airyRadius(optics) + depth * apertureSine(optics);
}

/// Intensities at even steps from the axis, and 0 beyond them.
struct RadialProfile {
  double step = 0;
  std::vector<double> values{};

  double at(double radius) const {
    const double place = radius / step;
    if (!(place < static_cast<double>(values.size() - 1))) return 0;
    const auto before = static_cast<std::size_t>(place);
    return values[before] + (values[before + 1] - values[before]) * (place - before);
  }
};

/// The integral over the cone of rays that gives the field near the focus.
class DebyeIntegral {
 public:
  DebyeIntegral(const Optics& optics, double extent) : step_(lateralUnit(optics) / 64) {
    const double wave_number = 2 * pi * optics.refractive_index / optics.wavelength_um;
    rings_.resize(static_cast<std::size_t>(extent / step_) + 2);
    for (int ray = 0; ray < kRays; ++ray) {
      const double angle = std::asin(apertureSine(optics)) * (ray + 0.5) / kRays;
      axial_wave_numbers_[ray] = wave_number * std::cos(angle);
      const double phase_step = wave_number * std::sin(angle) * step_;
      const double strength = std::sqrt(std::cos(angle)) * std::sin(angle) / apertureSine(optics);
      for (std::size_t ring = 0; ring < rings_.size(); ++ring)
        rings_[ring][ray] = strength * j0(phase_step * ring);
    }
  }

  RadialProfile intensityAt(double depth) const {
    Rays cosines;
    Rays sines;
    for (int ray = 0; ray < kRays; ++ray) {
      cosines[ray] = std::cos(axial_wave_numbers_[ray] * depth);
      sines[ray] = std::sin(axial_wave_numbers_[ray] * depth);
    }
    RadialProfile profile{step_};
    for (const Rays& ring : rings_) {
      double real = 0;
      double imaginary = 0;
      for (int ray = 0; ray < kRays; ++ray) {
        real += ring[ray] * cosines[ray];
        imaginary += ring[ray] * sines[ray];
      }
      profile.values.push_back((real * real + imaginary * imaginary) / (kRays * kRays));
    }
    return profile;
  }

 private:
  static constexpr int kRays = 256;
  using Rays = std::array<double, kRays>;

  double step_;
  Rays axial_wave_numbers_{};
  /// Each ray's amplitude, at each step from the axis.
  std::vector<Rays> rings_;
};

/// The light that reaches a point, times the share of the point's own that passes the pinhole.
RadialProfile throughPinhole(const RadialProfile& focus, double pinhole_radius) {
  constexpr int kRings = 24;
  constexpr int kSpokes = 32;
  std::vector<double> passed(focus.values.size());
  for (int ring = 0; ring < kRings; ++ring) {
    const double out = (ring + 0.5) / kRings;
    for (int spoke = 0; spoke < kSpokes; ++spoke) {
      const double along = pinhole_radius * out * std::cos(pi * (spoke + 0.5) / kSpokes);
      const double across = pinhole_radius * out * std::sin(pi * (spoke + 0.5) / kSpokes);
      for (std::size_t i = 0; i < passed.size(); ++i) {
        const double ahead = focus.step * i - along;
        passed[i] += out * focus.at(std::sqrt(ahead * ahead + across * across));
      }
    }
  }
  for (std::size_t i = 0; i < passed.size(); ++i) passed[i] *= focus.values[i];
  return {focus.step, passed};
}

/// Places across a pixel that are about `step` apart, from its middle, which is one of them.
std::vector<double> placesWithin(double pixel, double step) {
  const auto aside = static_cast<int>(std::min(pixel / step / 2 + 0.5, 16.0));
  std::vector<double> places;
  for (int i = -aside; i <= aside; ++i) places.push_back(pixel * i / (2 * aside + 1));
  return places;
}

double lightAround(const RadialProfile& profile, double y, double x, const Zyx<std::vector<double>>& places) {
  double light = 0;
  for (const double down : places.y) {
    for (const double right : places.x) {
      light += profile.at(std::sqrt((y + down) * (y + down) + (x + right) * (x + right)));
    }
  }
  return light;
}

}  // namespace

Zyx<Index> Optics::reach(const Zyx<double>& voxel_um, const Zyx<Index>& most) const {
  const auto voxels = [&](double extent, int axis) -> Index {
    return most[axis] == 0 ? 0
                           : static_cast<Index>(std::min<double>(extent / voxel_um[axis] + 0.5, most[axis]));
  };
  // A widefield microscope's cone of light never ends. This much of it holds most of the haze.
  const Index slices = voxels((pinhole ? 3 + *pinhole : 12) * focalDepth(*this), 0);
  const double radius = lateralExtent(*this, slices * voxel_um.z);
  return {slices, voxels(radius, 1), voxels(radius, 2)};
}

std::vector<float> Optics::pointSpread(const Zyx<double>& voxel_um, const Zyx<Index>& reach) const {
  const double pinhole_radius = pinhole.value_or(0) * airyRadius(*this);
  const DebyeIntegral field(*this, lateralExtent(*this, reach.z * voxel_um.z) + pinhole_radius);
  const Zyx<std::vector<double>> places{.y = placesWithin(voxel_um.y, lateralUnit(*this) / 16),
                                        .x = placesWithin(voxel_um.x, lateralUnit(*this) / 16)};
  const Zyx<Index> size = {2 * reach.z + 1, 2 * reach.y + 1, 2 * reach.x + 1};
  std::vector<float> values(size.z * size.y * size.x);
  const auto setInEveryOctant = [&](const Zyx<Index>& offset, double light) {
    for (const Index z : {reach.z - offset.z, reach.z + offset.z}) {
      for (const Index y : {reach.y - offset.y, reach.y + offset.y}) {
        for (const Index x : {reach.x - offset.x, reach.x + offset.x})
          values[(z * size.y + y) * size.x + x] = light;
      }
    }
  };
  for (Index z = 0; z <= reach.z; ++z) {
    RadialProfile profile = field.intensityAt(z * voxel_um.z);
    if (pinhole) profile = throughPinhole(profile, pinhole_radius);
    for (Index y = 0; y <= reach.y; ++y) {
      for (Index x = 0; x <= reach.x; ++x) {
        setInEveryOctant({z, y, x}, lightAround(profile, y * voxel_um.y, x * voxel_um.x, places));
      }
    }
  }
  return values;
}

}  // namespace lamina::steps
