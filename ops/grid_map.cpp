#include "ops/grid_map.h"

#include <cmath>
#include <numeric>

namespace lamina {

GridMap GridMap::ofProjection(Axis axis, Index length) {
  GridMap map;
  if (length == 1) return map;
  map.stretch(axis, static_cast<double>(length));
  map.nominal_along = axis;
  return map;
}

void GridMap::stretch(int axis, double scale) {
  factors.at(axis).at(axis) = scale;
  origin.at(axis) = (scale - 1) / 2;
}

Place GridMap::operator()(const Place& place) const {
  Place mapped{};
  for (std::size_t axis = 0; axis < mapped.size(); ++axis)
    mapped[axis] = std::inner_product(place.begin(), place.end(), factors[axis].begin(), origin[axis]);
  return mapped;
}

// Gauss-Jordan elimination.
GridMap GridMap::inverse() const {
  std::array<Place, 5> left = factors;
  GridMap result{.nominal_along = nominal_along};
  for (std::size_t axis = 0; axis < left.size(); ++axis) {
    std::size_t pivot = axis;
    for (std::size_t row = axis; row < left.size(); ++row) {
      if (std::abs(left[row][axis]) > std::abs(left[pivot][axis])) pivot = row;
    }
    std::swap(left[axis], left[pivot]);
    std::swap(result.factors[axis], result.factors[pivot]);
    const double divisor = left[axis][axis];
    for (double& factor : left[axis]) factor /= divisor;
    for (double& factor : result.factors[axis]) factor /= divisor;
    for (std::size_t row = 0; row < left.size(); ++row) {
      const double share = row == axis ? 0 : left[row][axis];
      for (std::size_t column = 0; column < left.size(); ++column) {
        left[row][column] -= share * left[axis][column];
        result.factors[row][column] -= share * result.factors[axis][column];
      }
    }
  }
  result.origin = result(origin);
  for (double& offset : result.origin) offset = 0 - offset;
  return result;
}

bool GridMap::keepsAxes() const {
  for (std::size_t row = 0; row < factors.size(); ++row) {
    for (std::size_t column = 0; column < factors.size(); ++column) {
      if (row != column && factors[row][column] != 0) return false;
    }
  }
  return true;
}

Index voxelAt(double coordinate) {
  // A border stays one in spite of rounding errors.
  constexpr double kSlack = 1e-6;
  constexpr double kFurthestIndex = 1e18;
  return static_cast<Index>(
      std::floor(std::clamp(coordinate + 0.5 + kSlack, -kFurthestIndex, kFurthestIndex)));
}

}  // namespace lamina
