#pragma once

#include "core/stack_view.h"
#include "ops/kernels/blend.h"

// Kernels that put a stack of any type on a new grid. Positions are worked out from a voxel's place in the
// whole stack, so they are the same in every box.
namespace lamina {

/// Stretches each axis so that its outer edges stay where they are, and then shifts it. Blends along z, then
/// y, then x.
struct Resample {
  struct Axis {
    /// Of the input.
    Index length = 1;
    /// The size of an output voxel, in input voxels.
    double step = 1;
    bool nearest = false;
    /// In input voxels, towards higher indices. Edges repeat.
    double shift = 0;

    LAMINA_HD Straddle source(Index index) const {
      return Straddle::of((static_cast<double>(index) + 0.5) * step - 0.5 - shift, length, nearest);
    }
    Range reach(Range indices) const {
      return {source(indices.begin).lower, source(indices.end - 1).upper + 1};
    }
  };

  Zyx<Axis> axes{};
};

/// Turns a stack about one axis. Of the other two, the one that comes first in z, y, x is called slow.
///
/// It has two inputs, so that a plan can go through the stack once: the slice before the second input, if it
/// is needed, and then the slices themselves.
struct Rotate {
  /// A position in the input, from the slow and the fast index of the output.
  struct Position {
    /// Of the input's axis.
    Index length = 1;
    double origin = 0;
    double per_slow = 0;
    double per_fast = 0;

    LAMINA_HD double at(Index slow_index, Index fast_index) const {
      return origin + per_slow * static_cast<double>(slow_index) + per_fast * static_cast<double>(fast_index);
    }
    LAMINA_HD bool covers(double position) const {
      return position >= -0.5 && position < static_cast<double>(length) - 0.5;
    }
  };

  /// Where a voxel of the output comes from, and with it all others in its line along the axis.
  struct Source {
    Straddle slow{};
    Straddle fast{};
    bool filled = false;
  };

  int axis = 0;
  Position slow{};
  Position fast{};
  bool nearest = false;
  /// Whether what comes from outside the stack is `fill`. Otherwise the edges repeat.
  bool fills = false;
  double fill = 0;
  /// Of the voxels in `part` of the output, those are written whose lower slow index is in `from`.
  Box part{};
  Range from{};

  LAMINA_HD Source source(const Zyx<Index>& voxel) const {
    const Index slow_index = axis == 0 ? voxel.y : voxel.z;
    const Index fast_index = axis == 2 ? voxel.y : voxel.x;
    const double slow_at = slow.at(slow_index, fast_index);
    const double fast_at = fast.at(slow_index, fast_index);
    return {Straddle::of(slow_at, slow.length, nearest), Straddle::of(fast_at, fast.length, nearest),
            fills && !(slow.covers(slow_at) && fast.covers(fast_at))};
  }
};

/// Two lines of the input of a Rotate that run along its axis, and are neighbours along the fast one.
template <class T>
class LinePair {
 public:
  LinePair() = default;
  /// The lines begin level with `voxel` of the output.
  LAMINA_HD LinePair(int axis, const Zyx<Index>& voxel, Index slow, const Straddle& fast,
                     const StackView<const T>& before, const StackView<const T>& slices) {
    constexpr Index kBytes = sizeof(T);
    const Index z = axis == 0 ? voxel.z : slow;
    const Index y = axis == 0 ? slow : axis == 1 ? voxel.y : fast.lower;
    const Index x = axis == 2 ? voxel.x : fast.lower;
    const StackView<const T> view = z < slices.box.z.begin ? before : slices;
    slice_ = view.table + (z - view.box.z.begin);
    offset_bytes_ = (y - view.box.y.begin) * view.pitch_bytes + (x - view.box.x.begin) * kBytes;
    apart_bytes_ = (fast.upper - fast.lower) * (axis == 2 ? view.pitch_bytes : kBytes);
    step_bytes_ = axis == 0 ? 0 : axis == 1 ? view.pitch_bytes : kBytes;
  }

  /// The voxel that is `steps` further along the axis.
  LAMINA_HD const T* lower(Index steps) const { return at(steps, 0); }
  LAMINA_HD const T* upper(Index steps) const { return at(steps, apart_bytes_); }

 private:
  LAMINA_HD const T* at(Index steps, Index aside_bytes) const {
    const std::byte* slice = slice_[step_bytes_ == 0 ? steps : 0];
    return reinterpret_cast<const T*>(slice + offset_bytes_ + steps * step_bytes_ + aside_bytes);
  }

  std::byte* const* slice_ = nullptr;
  Index offset_bytes_ = 0;
  Index apart_bytes_ = 0;
  /// 0 where a step leads to the next slice.
  Index step_bytes_ = 0;
};

}  // namespace lamina
