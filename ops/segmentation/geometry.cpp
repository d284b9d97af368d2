#include "ops/segmentation/geometry.h"

#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace lamina::steps {
namespace {

using std::numbers::pi;
using PerDirection = std::array<double, kMiddleNeighbour>;

/// The length of each step to a neighbour, or 0 if it leaves the stack's own dimensions.
PerDirection stepLengths(const VoxelSize& voxel) {
  PerDirection lengths{};
  for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
    Zyx<Index> step = stepTo(neighbour);
    double square = 0;
    for (const int axis : voxel.axes)
      square += std::pow(std::exchange(step[axis], 0) * voxel.spacing[axis], 2);
    if (step == Zyx<Index>{}) lengths[neighbour] = std::sqrt(square);
  }
  return lengths;
}

/// The share of all directions in space that is nearest to each step, from an even spread of samples: a
/// Fibonacci spiral on half of a sphere, or half of a circle.
PerDirection sharesOfDirections(const VoxelSize& voxel, const PerDirection& lengths) {
  constexpr int kSamples = 2048;
  PerDirection shares{};
  for (int sample = 0; sample < kSamples && !voxel.axes.empty(); ++sample) {
    const double along = (sample + 0.5) / kSamples;
    const bool solid = voxel.axes.size() == 3;
    const double angle = solid ? 2 * pi * std::numbers::phi * sample : pi * along;
    const double radius = solid ? std::sqrt(1 - along * along) : 1;
    const std::array direction = {radius * std::cos(angle), radius * std::sin(angle), along};
    PerDirection nearness{};
    for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
      double product = 0;
      for (std::size_t i = 0; i < voxel.axes.size(); ++i) {
        product += direction[i] * stepTo(neighbour)[voxel.axes[i]] * voxel.spacing[voxel.axes[i]];
      }
      nearness[neighbour] = lengths[neighbour] > 0 ? std::abs(product) / lengths[neighbour] : -1;
    }
    shares[std::ranges::max_element(nearness) - nearness.begin()] += 1.0 / kSamples;
  }
  return shares;
}

/// A symmetric matrix. Each of `across` is that of the two other axes.
struct Covariance {
  Zyx<double> along{};
  Zyx<double> across{};
};

Covariance covarianceOf(const MeasureShapes::Shape& sums, const Zyx<double>& spacing) {
  const std::uint64_t count = sums.totals[MeasureShapes::kVoxels];
  const auto moment = [&](int one, int other, std::uint64_t products) {
    // Moved to the voxel at the centroid in integers, which loses nothing, even where the sums have wrapped.
    const std::uint64_t* firsts = &sums.totals[MeasureShapes::kFirstMoments];
    const std::uint64_t origin = firsts[one] / count;
    const std::uint64_t rest = firsts[one] % count;
    const std::uint64_t other_origin = firsts[other] / count;
    const auto moved = static_cast<std::int64_t>(products - origin * firsts[other] - other_origin * rest);
    const auto voxels = static_cast<double>(count);
    const double offsets = static_cast<double>(rest) * static_cast<double>(firsts[other] % count) / voxels;
    return (static_cast<double>(moved) - offsets) / voxels * spacing[one] * spacing[other];
  };
  Covariance matrix;
  for (int axis = 0; axis < 3; ++axis) {
    matrix.along[axis] = moment(axis, axis, sums.totals[MeasureShapes::kSquares + axis]);
    matrix.across[axis] =
        moment((axis + 1) % 3, (axis + 2) % 3, sums.totals[MeasureShapes::kProducts + axis]);
  }
  return matrix;
}

/// Whether the second moments about the centroid are sure to fit 63 bits. A variance is at most a quarter of
/// the extent squared.
bool momentsFit(const MeasureShapes::Shape& sums) {
  const auto voxels = static_cast<double>(sums.totals[MeasureShapes::kVoxels]);
  return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
    const double extent =
        1.0 + sums.maxima[MeasureShapes::kLast + axis] - ~sums.maxima[MeasureShapes::kFirst + axis];
    return voxels * (extent * extent / 4 + 1) < 0x1p63;
  });
}

/// Greatest first.
std::array<double, 3> eigenvaluesOf(const Covariance& matrix) {
  auto [along, across] = matrix;
  for (int axis = 0; axis < 3; ++axis) {
    // An axis that is not coupled to the others, as in every flat object, is one of the three.
    const int one = (axis + 1) % 3;
    const int other = (axis + 2) % 3;
    if (across[one] != 0 || across[other] != 0) continue;
    const double mean = (along[one] + along[other]) / 2;
    const double spread = std::hypot(along[one] - mean, across[axis]);
    std::array values = {along[axis], mean + spread, mean - spread};
    std::ranges::sort(values, std::greater());
    return values;
  }
  // The roots of the cubic, by the cosine of a third of an angle.
  const double mean = (along.z + along.y + along.x) / 3;
  double squares = 0;
  double determinant = 2 * across.z * across.y * across.x;
  for (int axis = 0; axis < 3; ++axis) {
    along[axis] -= mean;
    squares += along[axis] * along[axis] + 2 * across[axis] * across[axis];
    determinant -= along[axis] * across[axis] * across[axis];
  }
  determinant += along.z * along.y * along.x;
  const double spread = std::sqrt(squares / 6);
  const double angle = std::acos(std::clamp(determinant / (2 * spread * spread * spread), -1.0, 1.0)) / 3;
  const double cosine = spread * std::cos(angle);
  const double sine = spread * std::numbers::sqrt3 * std::sin(angle);
  return {mean + 2 * cosine, mean - cosine + sine, mean - cosine - sine};
}

}  // namespace

// Crofton's formula: a surface is in proportion to how often lines in all directions enter it.
Geometry::Geometry(VoxelSize voxel) : voxel_(std::move(voxel)) {
  for (const int axis : voxel_.axes) voxel_volume_ *= voxel_.spacing[axis];
  const PerDirection lengths = stepLengths(voxel_);
  PerDirection surfaces = sharesOfDirections(voxel_, lengths);
  const double factor = std::array{0.0, 2.0, pi, 4.0}.at(voxel_.axes.size());
  for (int i = 0; i < kMiddleNeighbour; ++i) {
    if (lengths[i] > 0) surfaces[i] *= factor * voxel_volume_ / lengths[i];
  }
  surface_per_weight_ = std::ranges::max(surfaces) / (1 << 24);
  for (int i = 0; i < kMiddleNeighbour; ++i) {
    if (surfaces[i] > 0)
      weights_[i] = static_cast<std::uint32_t>(std::lround(surfaces[i] / surface_per_weight_));
  }
  most_weight_per_voxel_ = std::accumulate(weights_.begin(), weights_.end(), 0.0);
}

Form Geometry::formOf(const MeasureShapes::Shape& sums) const {
  const std::size_t dimensions = voxel_.axes.size();
  const auto voxels = static_cast<double>(sums.totals[MeasureShapes::kVoxels]);
  Form form{.volume = voxels * voxel_volume_,
            .axes = eigenvaluesOf(covarianceOf(sums, voxel_.spacing)),
            .surface = static_cast<double>(sums.totals[MeasureShapes::kBoundary]) * surface_per_weight_};
  // The variance of a solid ball along an axis is its radius squared, over the dimensions plus 2.
  for (double& axis : form.axes)
    axis = 2 * std::sqrt(std::max(axis, 0.0) * static_cast<double>(dimensions + 2));
  if (!momentsFit(sums)) form.axes = {NAN, NAN, NAN};
  if (voxels * most_weight_per_voxel_ >= 0x1p64) form.surface = NAN;
  if (dimensions == 3) {
    form.diameter = std::cbrt(6 * form.volume / pi);
    form.sphericity = pi * form.diameter * form.diameter / form.surface;
    return form;
  }
  form.axes = {form.axes[0], NAN, form.axes[1]};
  form.diameter = dimensions == 2 ? 2 * std::sqrt(form.volume / pi) : form.volume;
  form.sphericity = dimensions == 2 ? 4 * pi * form.volume / (form.surface * form.surface) : NAN;
  return form;
}

}  // namespace lamina::steps
