#pragma once

#include <cmath>
#include <limits>
#include <vector>

#include "core/box.h"
#include "core/host_device.h"

// Kernels that make a float32 block ready for a Fourier transform, or read what came of one. Their
// coordinates count from the first voxel of each block, and their tables have an entry for each slice, row
// and column.
namespace lamina {

/// output[z, y, x] = input[sources.z[z], sources.y[y], sources.x[x]], or 0 where one of these is kNowhere.
/// The blocks may overlap, if no voxel that is read changes its value.
struct Reindex {
  static constexpr int kNowhere = -1;

  Zyx<std::vector<int>> sources{};
};

struct WeightedSums {
  double weights = 0;
  double values = 0;
  double squares = 0;

  LAMINA_HD void add(float value, float weight, float floor) {
    if (!std::isfinite(value)) return;
    const double counted = value > floor ? value : floor;
    weights += weight;
    values += weight * counted;
    squares += weight * counted * counted;
  }
  LAMINA_HD void merge(const WeightedSums& other) {
    weights += other.weights;
    values += other.values;
    squares += other.squares;
  }
  double mean() const { return weights > 0 ? values / weights : 0; }
  double rootMeanSquare() const { return weights > 0 ? std::sqrt(squares / weights) : 0; }
};

/// Sums the finite values of the input, in an order that depends on its size alone. A voxel's weight is the
/// product of its three entries. There is no output.
struct SumWeighted {
  Zyx<std::vector<float>> weights{};
  WeightedSums* sums = nullptr;
  /// Values below this count as this.
  float floor = -std::numeric_limits<float>::max();
};

/// Changes the output in place to (value - mean) x weight, or to 0 where the value is not finite. There is no
/// input. Where the weight is 0 the value may be undefined.
struct ApplyWindow {
  Zyx<std::vector<float>> weights{};
  float mean = 0;

  LAMINA_HD static float apply(float value, float mean, float weight) {
    return weight > 0 && std::isfinite(value) ? (value - mean) * weight : 0;
  }
};

struct Peak {
  float value = 0;
  /// Counted through the slices, rows and columns of the block.
  Index voxel = 0;

  LAMINA_HD void merge(const Peak& other) {
    if (other.value > value || (other.value == value && other.voxel < voxel)) *this = other;
  }
};

/// Finds the first of the greatest values of the input, if that is above 0. There is no output.
struct FindPeak {
  Peak* peak = nullptr;
};

}  // namespace lamina
