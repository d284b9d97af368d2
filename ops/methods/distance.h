#pragma once

#include <algorithm>
#include <cmath>

#include "ops/kernels/distance.h"
#include "ops/methods/packed_mask.h"

// Squared distances, one axis at a time: along x from the bits of the mask, and along y and z as the lower
// envelope of parabolas (Meijster), whose cost does not grow with the distances. They are in units of the
// unit spacing, so on cubic voxels they are whole numbers, which a float holds exactly up to 4096 voxels.
namespace lamina::methods {

/// What a pass multiplies a squared count of voxels by, and the length of the unit. With a float for a
/// weight, a height on a parabola is exact in double, so every way of finding the lowest gives the same
/// float.
struct Metric {
  Zyx<float> weights{};
  double unit = 0;

  explicit Metric(const Zyx<double>& spacing)
      : unit(std::min({spacing.z > 0 ? spacing.z : HUGE_VAL, spacing.y, spacing.x})) {
    for (int axis = 0; axis < 3; ++axis)
      weights[axis] = static_cast<float>(spacing[axis] / unit * (spacing[axis] / unit));
  }
};

/// What a pass leaves of a square. With a `unit`, it is the last and gives distances.
LAMINA_HD float finished(float square, double unit) {
  if (unit == 0) return square;
  // The same value, without doubles, which are slow on most cards.
  if (unit == 1) return std::sqrt(square);
  return static_cast<float>(std::sqrt(static_cast<double>(square)) * unit);
}

/// The columns from `x` to the nearest set bit of a row at or before it, or infinity.
LAMINA_HD float columnsBackToBit(const std::uint32_t* row, int x) {
  int word = x / 32;
  std::uint32_t bits = row[word] & (~0U >> (31 - x % 32));
  while (bits == 0 && word > 0) bits = row[--word];
  return bits != 0 ? static_cast<float>(x - (32 * word + highestBit(bits))) : HUGE_VALF;
}

/// Likewise at or after it. One that is further than `wanted` may be missed.
LAMINA_HD float columnsOnToBit(const std::uint32_t* row, int words, int x, float wanted) {
  const int last_word =
      wanted < HUGE_VALF ? std::min(words - 1, x / 32 + static_cast<int>(wanted) / 32 + 1) : words - 1;
  int word = x / 32;
  std::uint32_t bits = row[word] & (~0U << x % 32);
  while (bits == 0 && word < last_word) bits = row[++word];
  return bits != 0 ? static_cast<float>(32 * word + lowestBit(bits) - x) : HUGE_VALF;
}

template <class Executor>
void squareDistancesAlongX(Executor& executor, const Block& mask, const Block& output, float weight) {
  const Block words = executor.allocate(DistanceTransform::scratch(mask.box));
  const PackedMask zeros{arrayIn<std::uint32_t>(words), inGroups(mask.box, 32)};
  pack(executor, mask, true, zeros);
  const auto squares = executor.template view<float>(output);
  executor.forEach(inGroups(output.box, 4), [=] LAMINA_TASK(Index z, Index y, Index group) {
    const std::uint32_t* row = zeros.words + zeros.indexOf(z, y, 0);
    const int x = static_cast<int>(4 * group);
    Lanes<float> lanes{};
    if (const std::uint32_t bits = row[x / 32] >> x % 32 & 15; bits != 15) {
      lanes.at[0] = columnsBackToBit(row, x);
      LAMINA_UNROLL
      for (int lane = 1; lane < 4; ++lane)
        lanes.at[lane] = (bits >> lane & 1) != 0 ? 0 : lanes.at[lane - 1] + 1;
      float columns = columnsOnToBit(row, static_cast<int>(zeros.grid.x.end), x + 3, lanes.at[3]) - 1;
      LAMINA_UNROLL
      for (int lane = 3; lane >= 0; --lane) {
        columns = std::min(lanes.at[lane], columns + 1);
        lanes.at[lane] = weight * (columns * columns);
      }
    }
    lanesAt(squares, z, y, group) = lanes;
  });
}

/// The parabolas that are lowest somewhere along a line, as a stack. `line(i)` is a float there, and so is
/// `room(i)`, which holds the stack. The parabola at depth i is not the lowest before index i.
template <class Line>
class Envelope {
 public:
  LAMINA_HD Envelope(const Line& line, const Line& room, int length, double weight)
      : line_(line), room_(room), length_(length), weight_(weight) {}

  /// In order of `place`.
  LAMINA_HD void add(int place, float height) {
    const Parabola added{place, height};
    int from = 0;
    while (depth_ > 0 && (from = overtakes(top_, added)) <= from_) pop();
    if (from >= length_) return;
    room_(depth_) = std::bit_cast<float>(place);
    from_ = depth_++ > 0 ? from : 0;
    under_ = top_;
    top_ = added;
  }

  /// From the last index down. From then on, `room` is free at that index.
  LAMINA_HD void moveTo(int index) {
    while (from_ > index) pop();
  }
  LAMINA_HD double heightAt(int index) const {
    const double along = index - top_.place;
    return depth_ > 0 ? top_.height + weight_ * along * along : HUGE_VAL;
  }

 private:
  struct Parabola {
    int place = 0;
    float height = 0;
  };

  /// The first index at which `later` is below `earlier`.
  LAMINA_HD int overtakes(Parabola earlier, Parabola later) const {
    const double apart = later.place - earlier.place;
    const double rise = static_cast<double>(later.height) - earlier.height;
    const double crossing = (rise / (weight_ * apart) + apart) / 2 + earlier.place;
    return crossing < 0 ? 0 : crossing < length_ ? static_cast<int>(crossing) + 1 : length_;
  }

  LAMINA_HD void pop() {
    top_ = under_;
    from_ = 0;
    if (--depth_ < 2) return;
    under_.place = std::bit_cast<int>(room_(depth_ - 2));
    under_.height = line_(under_.place);
    from_ = overtakes(under_, top_);
  }

  Line line_;
  Line room_;
  int length_;
  double weight_;
  int depth_ = 0;
  Parabola top_{};
  Parabola under_{};
  /// Where top_ becomes the lowest.
  int from_ = 0;
};

/// Bits for the values from `first` on that are not 0. The loads do not wait for each other.
template <int kCount, class Line>
LAMINA_HD std::uint32_t nonZeroBits(const Line& line, int first, int length) {
  std::uint32_t bits = 0;
  LAMINA_UNROLL
  for (int i = 0; i < kCount; ++i) {
    const int index = first + i < length ? first + i : length - 1;
    bits |= (line(index) != 0 && first + i < length ? 1U : 0U) << i;
  }
  return bits;
}

/// One pass along a line. A `weight` of 0 leaves the axis out.
template <class Line>
LAMINA_HD void spreadAlong(const Line& input, const Line& output, int length, float weight, double unit) {
  constexpr int kStretch = 16;
  Envelope<Line> envelope(input, output, length, weight);
  std::uint32_t before = 0;
  for (int first = 0; first < length && weight > 0; first += kStretch) {
    // Of the background, only what borders on foreground can be the nearest.
    const std::uint32_t bits = nonZeroBits<kStretch + 1>(input, first, length);
    std::uint32_t wanted = (bits | bits << 1 | bits >> 1 | before) & ((1U << kStretch) - 1);
    before = bits >> (kStretch - 1) & 1;
    for (; wanted != 0 && first + lowestBit(wanted) < length; wanted &= wanted - 1) {
      const float height = input(first + lowestBit(wanted));
      if (height < HUGE_VALF) envelope.add(first + lowestBit(wanted), height);
    }
  }
  for (int first = (length - 1) / kStretch * kStretch; first >= 0; first -= kStretch) {
    const std::uint32_t bits = nonZeroBits<kStretch>(input, first, length);
    for (int index = (first + kStretch < length ? first + kStretch : length) - 1; index >= first; --index) {
      envelope.moveTo(index);
      float result = 0;
      if ((bits >> (index - first) & 1) != 0)
        result = finished(weight > 0 ? static_cast<float>(envelope.heightAt(index)) : input(index), unit);
      output(index) = result;
    }
  }
}

/// A label, and its squared distance.
struct alignas(8) NearLabel {
  std::uint32_t label;
  float square;
};

LAMINA_HD NearLabel nearLabelOf(std::uint32_t label) {
  return {label, label != 0 ? 0 : HUGE_VALF};
}
LAMINA_HD NearLabel nearLabelOf(NearLabel near) {
  return near;
}
LAMINA_HD void keep(NearLabel near, std::uint32_t& label) {
  label = near.label;
}
LAMINA_HD void keep(NearLabel near, NearLabel& kept) {
  kept = near;
}

/// Looks outwards until nothing nearer can come, so its cost grows with the reach.
template <int kAxis, class In, class Out, class Executor>
void spreadLabelsAlong(Executor& executor, const SpreadLabels kernel, const Block& input,
                       const Block& output) {
  const auto from = executor.template view<In>(input);
  const auto to = executor.template view<Out>(output);
  const Range line = kAxis == 0 ? input.box.z : kAxis == 1 ? input.box.y : input.box.x;
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    NearLabel best = nearLabelOf(from.at(z, y, x));
    for (Index steps = 1; steps <= kernel.reach; ++steps) {
      const float away = kernel.weight * static_cast<float>(steps * steps);
      if (away > best.square) break;
      for (int side = -1; side <= 1; side += 2) {
        Zyx<Index> at{z, y, x};
        if (!line.contains(at[kAxis] += side * steps)) continue;
        NearLabel other = nearLabelOf(from.at(at.z, at.y, at.x));
        other.square += away;
        if (other.square <= kernel.limit &&
            (side < 0 ? other.square <= best.square : other.square < best.square))
          best = other;
      }
    }
    keep(best, to.at(z, y, x));
  });
}

template <class Executor>
void run(Executor& executor, const SpreadLabels& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  if (kernel.axis == 0) spreadLabelsAlong<0, std::uint32_t, NearLabel>(executor, kernel, input, output);
  if (kernel.axis == 1) spreadLabelsAlong<1, NearLabel, NearLabel>(executor, kernel, input, output);
  if (kernel.axis == 2) spreadLabelsAlong<2, NearLabel, std::uint32_t>(executor, kernel, input, output);
}

}  // namespace lamina::methods
