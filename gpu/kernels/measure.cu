// A warp walks through the slices with a tile in its registers, a column to a thread, and takes the tile's
// labels one at a time. So its threads never diverge, and a tile of background costs only its loads. For
// shapes, a column of one label is a word of bits: moments and pairs of neighbours are counts of bits. Each
// thread keeps the sums of one of the labels that the warp has met, so the table is seldom touched. Both
// kernels are bound by the bytes of the labels, up to about three labels to a tile, and from there by integer
// arithmetic.
#include "gpu/kernels/executor.cuh"
#include "gpu/kernels/keys.cuh"
#include "gpu/kernels/warp.cuh"
#include "ops/methods/objects.h"

namespace lamina::gpu {
namespace {

using Shape = MeasureShapes::Shape;
using Intensity = MeasureIntensities::Intensity;

/// The warps of a block lie side by side.
constexpr int kMeasuringThreads = 128;
constexpr int kSlicesInWalk = 32;

__device__ int lane() {
  return threadIdx.x % 32;
}

/// Bits for those of the kRows rows from `y` on that the view has, in column `x`.
template <int kRows, class T>
__device__ unsigned rowsHeld(const LocalView<T>& view, int y, int x) {
  const int last = min(view.last.y - y, kRows - 1);
  if (x < view.first.x || x > view.last.x) return 0;
  return ~0U >> (31 - last) & ~0U << max(view.first.y - y, 0);
}

template <int kRows>
struct LabelColumn {
  unsigned labels[kRows];

  /// Rows that are not in `held` are background.
  __device__ LabelColumn(const LocalView<const unsigned>& view, int z, int y, int x, unsigned held) {
    const auto* row =
        reinterpret_cast<const std::byte*>(view.top(z, x)) + Index{y - view.first.y} * view.pitch_bytes;
#pragma unroll
    for (int i = 0; i < kRows; ++i, row += view.pitch_bytes)
      labels[i] = (held >> i & 1) != 0 ? __ldg(reinterpret_cast<const unsigned*>(row)) : 0;
  }

  __device__ unsigned bitsOf(unsigned label) const {
    unsigned bits = 0;
#pragma unroll
    for (int i = 0; i < kRows; ++i) {
      // The compiler's own form has a third instruction, to select the bit.
      asm("{ .reg .pred same; setp.eq.u32 same, %1, %2; @same add.u32 %0, %0, %3; }"
          : "+r"(bits)
          : "r"(labels[i]), "r"(label), "r"(1U << i));
    }
    return bits;
  }

  /// Calls `visit` in the whole warp, for each label that is in one of its columns or is a thread's `extra`.
  template <class Visitor>
  __device__ void forEachLabel(unsigned extra, const Visitor& visit) const {
    unsigned greatest = extra;
#pragma unroll
    for (const unsigned label : labels) greatest = max(greatest, label);
    for (unsigned visited = warpMax(greatest); visited != 0;) {
      visit(visited);
      // Less the one visited, the labels below it wrap round to the top. The background is among them.
      greatest = max(0 - visited, extra - visited);
#pragma unroll
      for (const unsigned label : labels) greatest = max(greatest, label - visited);
      visited += warpMax(greatest);
    }
  }
};

/// Has the cache fetch the warp's tile of a slice, a row for each thread.
template <int kRows>
__device__ void prefetchTile(const LocalView<const unsigned>& view, int z, int y, int x) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(view.at(z, y + threadIdx.x % kRows, view.nearestX(x))));
}

/// The sums of the last few keys that a warp has met, in shared memory. One thread looks after each.
template <class Gathered>
class WarpTally {
 public:
  static constexpr int kKeys = 16;

  __device__ explicit WarpTally(const methods::SumsTable<Gathered>& table) : table_(table) {
    if (lane() < kKeys) own() = {};
  }

  /// The arguments are the same in the whole warp. Keys that come together should differ in `place`.
  __device__ void add(unsigned place, std::uint64_t key, const Gathered& sums) const {
    if (lane() == place % kKeys) {
      if (own().key != key) {
        flush();
        own() = {key, {}};
      }
      Gathered total = own().sums;
      total.add(sums);
      own().sums = total;
    }
    __syncwarp();
  }
  __device__ void flush() const {
    if (lane() < kKeys && own().key != 0) table_.add(own().key, own().sums);
  }

 private:
  __device__ static Keyed<Gathered>& own() {
    __shared__ Keyed<Gathered> entries[kMeasuringThreads / 32][kKeys];
    return entries[threadIdx.x / 32][lane()];
  }

  methods::SumsTable<Gathered> table_;
};

/// The sum of the places of the bits that are set, each to the power of kPower.
template <int kPower>
__device__ unsigned sumOfPlaces(unsigned bits) {
  unsigned sum = 0;
#pragma unroll
  for (int digit = 0; digit < 5 * kPower; ++digit) {
    unsigned with_digit = 0;
#pragma unroll
    for (unsigned place = 0; place < 32; ++place)
      with_digit |= ((kPower == 1 ? place : place * place) >> digit & 1) << place;
    sum += __popc(bits & with_digit) << digit;
  }
  return sum;
}

/// All but the boundary of the voxels in a warp's columns of bits, whose first is at `corner`.
__device__ Shape momentsOf(unsigned bits, const Zyx<unsigned>& corner) {
  const unsigned column = lane();
  const unsigned count = __popc(bits);
  const unsigned rows = sumOfPlaces<1>(bits);
  const std::uint64_t voxels = warpSum(count);
  const std::uint64_t down = warpSum(rows);
  const std::uint64_t across = warpSum(column * count);
  const Zyx<std::uint64_t> first{corner.z * voxels, corner.y * voxels + down, corner.x * voxels + across};
  Shape sums{{voxels, first.z, first.y, first.x, corner.z * first.z,
              corner.y * (first.y + down) + warpSum(sumOfPlaces<2>(bits)),
              corner.x * (first.x + across) + warpSum(column * column * count),
              corner.y * first.x + corner.x * down + warpSum(column * rows), corner.z * first.x,
              corner.z * first.y}};
  if (voxels == 0) return sums;
  const Zyx<unsigned> occupied{1, warpOr(bits), __ballot_sync(~0U, bits != 0)};
#pragma unroll
  for (int axis = 0; axis < 3; ++axis) {
    sums.maxima[MeasureShapes::kLast + axis] = corner[axis] + methods::highestBit(occupied[axis]);
    sums.maxima[MeasureShapes::kFirst + axis] = ~(corner[axis] + methods::lowestBit(occupied[axis]));
  }
  return sums;
}

/// A tile of one slice, with the row above it as the first of its 32, and the column to its left.
struct ShapeTile {
  static constexpr int kOwnRows = 31;

  LabelColumn<32> column;
  /// Thread i has row i of that column.
  unsigned left;

  /// The voxels of one label in a thread's own column, and in the one to its left.
  struct Bits {
    unsigned own;
    unsigned left;

    /// Bit i is for the tile's own row i, or the one above that.
    __device__ unsigned from(bool above, bool to_left) const {
      return above ? (to_left ? left : own) & ~0U >> 1 : (to_left ? left : own) >> 1;
    }
  };
  __device__ Bits bitsOf(unsigned label) const {
    const unsigned own = column.bitsOf(label);
    const unsigned beside = __shfl_up_sync(~0U, own, 1);
    const unsigned outside = __ballot_sync(~0U, left == label);
    return {own, lane() == 0 ? outside : beside};
  }
};

using Weights = std::array<std::uint32_t, kMiddleNeighbour>;

/// Every voxel has all directions as its boundary, less those in which it is one of a pair of its label. A
/// pair is counted at the last corner of the box around it, so a tile has no margin after it. That may leave
/// one tile's share below 0, but not the total.
__device__ std::int64_t boundaryOf(ShapeTile::Bits bits, ShapeTile::Bits before, const Weights& weights) {
  unsigned all_weights = 0;
  std::uint64_t paired = 0;
#pragma unroll
  for (int neighbour = 0; neighbour < kMiddleNeighbour; ++neighbour) {
    const auto [dz, dy, dx] = stepTo(neighbour);
    const unsigned pairs = __popc(bits.from(dy > 0, dx > 0) & (dz < 0 ? before : bits).from(dy < 0, dx < 0));
    all_weights += weights[neighbour];
    paired += std::uint64_t{weights[neighbour]} * pairs;
  }
  return warpWideSum(std::uint64_t{all_weights} * __popc(bits.from(false, false)) - paired);
}

__global__ void __launch_bounds__(kMeasuringThreads, 4)
    sumShapes(GridPart grid, LocalView<const unsigned> labels, Zyx<Index> origin, Weights weights,
              methods::SumsTable<Shape> table) {
  const int first_z = grid.block().z * kSlicesInWalk;
  const int y = grid.block().y * ShapeTile::kOwnRows;
  const int x = grid.thread().x - lane();
  if (x > labels.last.x || __any_sync(~0U, table.isFull())) return;
  const unsigned rows = rowsHeld<32>(labels, y - 1, x + lane());
  const bool has_left = (rowsHeld<32>(labels, y - 1, x - 1) >> lane() & 1) != 0;
  const auto load = [&](int z, bool held) {
    return ShapeTile{{labels, z, y - 1, x + lane(), held ? rows : 0},
                     held && has_left ? *labels.at(z, y - 1 + lane(), x - 1) : 0};
  };

  const WarpTally tally(table);
  ShapeTile before = load(first_z - 1, first_z > labels.first.z);
#pragma unroll 1
  for (int z = first_z; z < first_z + kSlicesInWalk && z <= labels.last.z; ++z) {
    const ShapeTile tile = load(z, true);
    prefetchTile<32>(labels, min(z + 1, first_z + kSlicesInWalk - 1), y - 1, x);
    tile.column.forEachLabel(tile.left, [&](unsigned label) {
      const ShapeTile::Bits bits = tile.bitsOf(label);
      Shape sums = momentsOf(bits.from(false, false),
                             {static_cast<unsigned>(origin.z + z), static_cast<unsigned>(origin.y + y),
                              static_cast<unsigned>(origin.x + x)});
      sums.totals[MeasureShapes::kBoundary] = boundaryOf(bits, before.bitsOf(label), weights);
      tally.add(label, label, sums);
    });
    before = tile;
  }
  tally.flush();
}

constexpr int kIntensityRows = 16;

/// Of the values in a warp's columns where `wanted(row)`.
template <class T, class Wanted>
__device__ Intensity intensityOf(const T (&values)[kIntensityRows], const Wanted& wanted) {
  // Integers of 16 bits need no more.
  using Sum = std::conditional_t<std::is_integral_v<T>, int, std::int64_t>;
  unsigned count = 0;
  Sum sum = 0;
  Sum high = 0;
  std::int64_t low = 0;
  unsigned least = ~0U;
  unsigned greatest = 0;
#pragma unroll
  for (int row = 0; row < kIntensityRows; ++row) {
    if (!wanted(row)) continue;
    const Sum whole = methods::scaledValue(values[row]).whole;
    const auto square = static_cast<std::make_unsigned_t<Sum>>(whole) * whole;
    ++count;
    sum += whole;
    high += square >> MeasureIntensities::kLowBits;
    low += square & ((1U << MeasureIntensities::kLowBits) - 1);
    least = min(least, keyOf(values[row]));
    greatest = max(greatest, keyOf(values[row]));
  }
  const auto total = [](auto own) -> std::uint64_t {
    return sizeof(own) == 8 ? warpWideSum(own) : static_cast<int>(warpSum(own));
  };
  return {{warpSum(count), total(sum), total(high), total(low)},
          {orderedBits(valueOfKey<T>(warpMax(greatest))), ~orderedBits(valueOfKey<T>(~warpMax(~least)))}};
}

template <class T>
__global__ void __launch_bounds__(kMeasuringThreads, 6)
    sumIntensities(GridPart grid, LocalView<const unsigned> labels, LocalView<const T> grey,
                   methods::SumsTable<Intensity> table) {
  const int first_z = grid.block().z * kSlicesInWalk;
  const int y = grid.block().y * kIntensityRows;
  const int x = grid.thread().x;
  if (__any_sync(~0U, table.isFull())) return;
  const unsigned rows = rowsHeld<kIntensityRows>(labels, y, x);

  const WarpTally tally(table);
#pragma unroll 1
  for (int z = first_z; z < first_z + kSlicesInWalk && z <= labels.last.z; ++z) {
    LabelColumn<kIntensityRows> column(labels, z, y, x, rows);
    prefetchTile<kIntensityRows>(labels, min(z + 1, first_z + kSlicesInWalk - 1), y, x);
    T values[kIntensityRows];
    const T* value = grey.at(z, y, x);
#pragma unroll
    for (int row = 0; row < kIntensityRows; ++row, value += grey.pitch_bytes / sizeof(T))
      values[row] = column.labels[row] != 0 ? __ldg(value) : T{};
#pragma unroll
    for (int row = 0; row < kIntensityRows; ++row) {
      if (isNanSample(values[row])) column.labels[row] = 0;
    }

    column.forEachLabel(0, [&](unsigned label) {
      const auto classOf = [&](int row) { return methods::scaledValue(values[row]).size_class; };
      unsigned classes = 1;
      if constexpr (!std::is_integral_v<T>) {
        classes = 0;
#pragma unroll
        for (int row = 0; row < kIntensityRows; ++row)
          classes |= column.labels[row] == label ? 1U << classOf(row) : 0;
        classes = warpOr(classes);
      }
      for (; classes != 0; classes &= classes - 1) {
        const int size_class = methods::lowestBit(classes);
        const auto wanted = [&](int row) {
          return column.labels[row] == label && classOf(row) == size_class;
        };
        tally.add(label + 11 * size_class, std::uint64_t{label} * MeasureIntensities::kClasses + size_class,
                  intensityOf(values, wanted));
      }
    });
  }
  tally.flush();
}

/// What comes after `part` is left out.
LocalView<const unsigned> viewUpTo(Queue& queue, const Block& labels, const Box& part) {
  LocalView view(queue.view<const unsigned>(labels), part);
  for (int axis = 0; axis < 3; ++axis) view.last[axis] = part.size()[axis] - 1;
  return view;
}

}  // namespace

void run(Queue& queue, const MeasureShapes& kernel, const Launch& launch) {
  const Block& labels = launch.inputs[0];
  Executor executor(queue, launch);
  methods::gatherInParts(
      executor, labels.box.withZ(kernel.z), *kernel.found, [&](const Box& part, auto table) {
        launchKernel(queue.stream(),
                     Grid::covering(part.size(), kMeasuringThreads, {kSlicesInWalk, ShapeTile::kOwnRows, 1}),
                     sumShapes, viewUpTo(queue, labels, part), part.origin(), kernel.weights, table);
      });
}

void run(Queue& queue, const MeasureIntensities& kernel, const Launch& launch) {
  const Block& labels = launch.inputs[0];
  const Block& grey = launch.inputs[1];
  Executor executor(queue, launch);
  methods::gatherInParts(executor, labels.box, *kernel.found, [&](const Box& part, auto table) {
    visitKernelType(grey.type, [&]<class T>(T) {
      launchKernel(queue.stream(),
                   Grid::covering(part.size(), kMeasuringThreads, {kSlicesInWalk, kIntensityRows, 1}),
                   sumIntensities<T>, viewUpTo(queue, labels, part),
                   LocalView(queue.view<const T>(grey), part), table);
    });
  });
}

}  // namespace lamina::gpu
