#include "ops/restoration/peak_patch.h"

#include <cmath>
#include <numeric>

namespace lamina::steps {
namespace {

using Samples = std::array<double, PeakPatch::kWidth>;

/// What each sample counts for at `offset` from the middle one.
Samples lagrangeWeights(double offset) {
  Samples weights;
  for (int own = 0; own < PeakPatch::kWidth; ++own) {
    double numerator = 1;
    double denominator = 1;
    for (int other = 0; other < PeakPatch::kWidth; ++other) {
      if (other == own) continue;
      numerator *= offset + PeakPatch::kReach - other;
      denominator *= own - other;
    }
    weights[own] = numerator / denominator;
  }
  return weights;
}

/// Within one voxel of the middle. Where the samples are level, it is the middle.
double highestOffset(const Samples& samples) {
  const auto heightAt = [&](double offset) {
    return std::inner_product(samples.begin(), samples.end(), lagrangeWeights(offset).begin(), 0.0);
  };
  double offset = 0;
  double height = heightAt(0);
  for (int halvings = 1; halvings <= 16; ++halvings) {
    const double step = std::ldexp(1.0, -halvings);
    for (const double candidate : {offset - step, offset + step}) {
      if (const double there = heightAt(candidate); there > height) {
        offset = candidate;
        height = there;
      }
    }
  }
  return offset;
}

}  // namespace

PlaneView PeakPatch::plane(Index z) {
  return {reinterpret_cast<std::byte*>(&values_[z * kWidth * kWidth]), kWidth * sizeof(float), kWidth, kWidth,
          SampleType::Float32};
}

Zyx<double> PeakPatch::summit(const Zyx<bool>& free) const {
  // One axis at a time, which takes several sweeps on a ridge that runs aslant.
  constexpr int kMostSweeps = 40;
  Zyx<double> place;
  for (int sweep = 0; sweep < kMostSweeps; ++sweep) {
    const Zyx<double> before = place;
    for (int axis = 0; axis < 3; ++axis) {
      if (free[axis]) place[axis] = highestOffset(lineThrough(place, axis));
    }
    if (place == before) break;
  }
  return place;
}

PeakPatch::Line PeakPatch::lineThrough(const Zyx<double>& place, int axis) const {
  Zyx<Line> weights = {lagrangeWeights(place.z), lagrangeWeights(place.y), lagrangeWeights(place.x)};
  weights[axis].fill(1);
  Line line{};
  for (int voxel = 0; voxel < std::ssize(values_); ++voxel) {
    const Zyx<int> at = {voxel / kWidth / kWidth, voxel / kWidth % kWidth, voxel % kWidth};
    line[at[axis]] += values_[voxel] * weights.z[at.z] * weights.y[at.y] * weights.x[at.x];
  }
  return line;
}

}  // namespace lamina::steps
