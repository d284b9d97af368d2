#pragma once

#include "core/orientation.h"
#include "core/stack_view.h"
#include "ops/kernels/blend.h"
#include "ops/kernels/project.h"

namespace lamina {

/// Cuts a plane or a slab through a volume of any type, at any angle.
///
/// It has two inputs, so that a plan can go through the volume once: the slice before the second input, if it
/// is needed, and then the slices themselves. The first output is the section. A slab has a second, with the
/// sum and the count of each pixel's samples so far as two float64 slices.
struct Section {
  /// Of the input.
  Zyx<Index> size{};
  /// In the input's voxels. `per_sample.z` is not negative, so samples come in one order however the slices
  /// do.
  Vector origin{};
  Vector per_row{};
  Vector per_column{};
  Vector per_sample{};
  Index samples = 1;
  /// Moments stands for the mean.
  Fold fold = Fold::Max;
  bool nearest = false;
  /// For pixels that have no sample within the volume.
  double fill = 0;
  /// The samples that are taken now are those whose lower slice is among these.
  Range from{};
  /// The outputs are undefined so far.
  bool first = false;

  LAMINA_HD double position(int axis, Index y, Index x, Index sample) const {
    return origin[axis] + per_row[axis] * static_cast<double>(y) + per_column[axis] * static_cast<double>(x) +
           per_sample[axis] * static_cast<double>(sample);
  }

  /// Holds all of a pixel's samples that are taken now.
  LAMINA_HD Range samplesOf(Index y, Index x) const {
    const double start = position(0, y, x, 0);
    const double low = static_cast<double>(from.begin) - 1 - start;
    const double high = static_cast<double>(from.end) + 1 - start;
    const auto count = static_cast<double>(samples);
    if (high < 0 || low > per_sample.z * count) return {};
    return {low > 0 ? static_cast<Index>(low / per_sample.z) : 0,
            high < per_sample.z * (count - 1) ? static_cast<Index>(high / per_sample.z) + 1 : samples};
  }

  template <class T>
  LAMINA_HD void cut(Index y, Index x, const StackView<const T>& before, const StackView<const T>& slices,
                     const StackView<T>& output, const StackView<double>& state) const {
    const Range taken = samplesOf(y, x);
    if (taken.empty() && !first) return;
    T kept = first ? toSample<T>(fill) : output.at(0, y, x);
    const bool resumes = !first && samples > 1;
    double sum = resumes ? state.at(0, y, x) : 0;
    double count = resumes ? state.at(1, y, x) : 0;
    for (Index sample = taken.begin; sample < taken.end; ++sample) {
      T value{};
      if (!take(y, x, sample, before, slices, value)) continue;
      if (count == 0) kept = value;
      if (isNanSample(value)) continue;
      kept = fold == Fold::Min ? extremeOf<Fold::Min>(kept, value) : extremeOf<Fold::Max>(kept, value);
      sum += static_cast<double>(value);
      count += 1;
    }
    output.at(0, y, x) = fold == Fold::Moments && count > 1 ? toSample<T>(sum / count) : kept;
    if (samples == 1) return;
    state.at(0, y, x) = sum;
    state.at(1, y, x) = count;
  }

 private:
  template <class T>
  LAMINA_HD bool take(Index y, Index x, Index sample, const StackView<const T>& before,
                      const StackView<const T>& slices, T& value) const {
    const Vector at{position(0, y, x, sample), position(1, y, x, sample), position(2, y, x, sample)};
    if (!covers(at.z, size.z) || !covers(at.y, size.y) || !covers(at.x, size.x)) return false;
    const Straddle in_z = Straddle::of(at.z, size.z, nearest);
    if (!from.contains(in_z.lower)) return false;
    const Straddle in_y = Straddle::of(at.y, size.y, nearest);
    const Straddle in_x = Straddle::of(at.x, size.x, nearest);
    const Blended<T> lower =
        within(in_z.lower < slices.box.z.begin ? before : slices, in_z.lower, in_y, in_x);
    const Blended<T> upper =
        within(in_z.upper < slices.box.z.begin ? before : slices, in_z.upper, in_y, in_x);
    value = fromBlended<T>(blend(lower, upper, static_cast<BlendWeight<T>>(in_z.weight)));
    return true;
  }

  LAMINA_HD static bool covers(double at, Index length) {
    return at >= -0.5 && at < static_cast<double>(length) - 0.5;
  }

  template <class T>
  LAMINA_HD static Blended<T> within(const StackView<const T>& view, Index z, const Straddle& y,
                                     const Straddle& x) {
    return blendSquare(view.at(z, y.lower, x.lower), view.at(z, y.lower, x.upper),
                       view.at(z, y.upper, x.lower), view.at(z, y.upper, x.upper),
                       static_cast<BlendWeight<T>>(x.weight), static_cast<BlendWeight<T>>(y.weight));
  }
};

}  // namespace lamina
