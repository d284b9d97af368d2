// A tile of one slice goes through all the offsets while it is in the cache. Its planes are flat arrays, so a
// sum along y or x is one long vector loop over shifted copies. The cost of a voxel and an offset grows with
// the patch's depth + height + width, and loads bound it.

#include "ops/kernels/non_local_means.h"
#include "cpu/padded_row.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// The number of terms is a constant, so that each sum stays in a register.
template <int kRadius>
void sumShiftedBy(Index step, const float* values, Index count, float* sums) {
  vectorised([=] {
    float* __restrict out = sums;
    for (Index i = 0; i < count; ++i) {
      out[i] = [&]<Index... kShifts>(std::integer_sequence<Index, kShifts...>) {
        return (... + values[i + kShifts * step]);
      }
      (std::make_integer_sequence<Index, 2 * kRadius + 1>());
    }
  });
}

constexpr auto kShiftedSums = []<int... kRadii>(std::integer_sequence<int, kRadii...>) {
  return std::array{&sumShiftedBy<kRadii>...};
}
(std::make_integer_sequence<int, NonLocalMeans::kLargestPatchRadius + 1>());

class PatchTile {
 public:
  static constexpr Zyx<Index> kSize{1, 32, 128};

  PatchTile(const NonLocalMeans& kernel, const Block& input, const Box& tile)
      : kernel_(kernel),
        input_(input.hostView<const float>()),
        tile_(tile),
        rows_(tile.y.grown(kernel.patch.y + NonLocalMeans::kSpread)),
        columns_(tile.x.grown(kernel.patch.x + NonLocalMeans::kSpread)),
        // The sums run a little past the end of a plane, into values that nothing uses.
        plane_((rows_.size() + 1) * columns_.size()),
        other_(plane_.size()),
        sums_(tile.voxels(), Mean().sum),
        weights_(tile.voxels(), Mean().weights) {}

  /// Adds the voxels at one offset to the means.
  void compareWith(const Zyx<Index>& offset) {
    const Range rows = Range{-offset.y, kernel_.size.y - offset.y}.within(tile_.y);
    const Range columns = Range{-offset.x, kernel_.size.x - offset.x}.within(tile_.x);
    if (rows.empty() || columns.empty()) return;

    const Index weight_rows = tile_.y.size() + 2 * NonLocalMeans::kSpread;
    squareDifferences(offset);
    sumAround(kernel_.patch.y, kernel_.patch.x, weight_rows);
    vectorised([kernel = kernel_, count = weight_rows * columns_.size(), values = plane_.data()] {
      for (Index i = 0; i < count; ++i) values[i] = kernel.weightOf(values[i]);
    });
    sumAround(NonLocalMeans::kSpread, NonLocalMeans::kSpread, tile_.y.size());
    addToMeans(offset, rows, columns);
  }

  void write(const Block& output) {
    const Index width = tile_.x.size();
    for (Index y = tile_.y.begin; y < tile_.y.end; ++y) {
      const Strip row{tile_.z.begin, y, tile_.x.begin};
      const float* own = &input_.at(row.z, row.y, row.x);
      const Index first = (y - tile_.y.begin) * width;
      for (Index i = 0; i < width; ++i)
        plane_[i] = Mean{sums_[first + i], weights_[first + i]}.around(own[i]);
      narrow(plane_.data(), width, output.type, row.in(output));
    }
  }

 private:
  using Mean = NonLocalMeans::Mean;

  void squareDifferences(const Zyx<Index>& offset) {
    const Index pitch = input_.pitch_bytes / Index{sizeof(float)};
    for (Index dz = -kernel_.patch.z; dz <= kernel_.patch.z; ++dz) {
      const Index z = tile_.z.begin + dz;
      vectorised([pitch, first = dz == -kernel_.patch.z, height = rows_.size(), width = columns_.size(),
                  own = &input_.nearest(z, rows_.begin, columns_.begin),
                  shifted = &input_.nearest(z + offset.z, rows_.begin + offset.y, columns_.begin + offset.x),
                  plane = plane_.data()] {
        for (Index y = 0; y < height; ++y) {
          float* __restrict sums = plane + y * width;
          for (Index x = 0; x < width; ++x) {
            const float difference = shifted[y * pitch + x] - own[y * pitch + x];
            sums[x] = first ? difference * difference : sums[x] + difference * difference;
          }
        }
      });
    }
  }

  /// Replaces the first `rows` of the plane by sums over the rectangles that have their top left corner
  /// there.
  void sumAround(Index radius_y, Index radius_x, Index rows) {
    const Index count = rows * columns_.size();
    kShiftedSums[radius_y](columns_.size(), plane_.data(), count, other_.data());
    kShiftedSums[radius_x](1, other_.data(), count, plane_.data());
  }

  void addToMeans(const Zyx<Index>& offset, Range rows, Range columns) {
    const Index z = tile_.z.begin;
    const Index skipped = columns.begin - tile_.x.begin;
    for (Index y = rows.begin; y < rows.end; ++y) {
      const Index row = y - tile_.y.begin;
      const Index first = row * tile_.x.size() + skipped;
      vectorised([count = columns.size(), own = &input_.at(z, y, columns.begin),
                  shifted = &input_.at(z + offset.z, y + offset.y, columns.begin + offset.x),
                  matches = &plane_[row * columns_.size() + skipped], first_sum = &sums_[first],
                  first_weight = &weights_[first]] {
        float* __restrict sums = first_sum;
        float* __restrict weights = first_weight;
        for (Index i = 0; i < count; ++i) {
          Mean mean{sums[i], weights[i]};
          mean.add(shifted[i] - own[i], matches[i]);
          sums[i] = mean.sum;
          weights[i] = mean.weights;
        }
      });
    }
  }

  const NonLocalMeans& kernel_;
  StackView<const float> input_;
  Box tile_;
  /// What the plane covers at first.
  Range rows_;
  Range columns_;
  std::vector<float> plane_;
  std::vector<float> other_;
  /// The two parts of each Mean, apart so that they load as vectors.
  std::vector<float> sums_;
  std::vector<float> weights_;
};

}  // namespace

void run(const PadAsFloat& /*kernel*/, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachTile(threads, launch.job, output.box, {1, 64, output.box.x.size()}, [&](const Box& tile) {
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      readPaddedRow(launch.inputs[0], tile.z.begin, y, tile.x, output.hostView<float>().row(tile.z.begin, y));
    }
  });
}

void run(const NonLocalMeans& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  forEachTile(threads, launch.job, output.box, PatchTile::kSize, [&](const Box& box) {
    PatchTile tile(kernel, launch.inputs[0], box);
    const Range slices = box.z.grown(kernel.search.z).within({0, kernel.size.z});
    for (Index z = slices.begin; z < slices.end; ++z) {
      launch.job.throwIfStopped();
      for (Index dy = -kernel.search.y; dy <= kernel.search.y; ++dy) {
        for (Index dx = -kernel.search.x; dx <= kernel.search.x; ++dx) {
          if (const Zyx<Index> offset{z - box.z.begin, dy, dx}; offset != Zyx<Index>{})
            tile.compareWith(offset);
        }
      }
    }
    tile.write(output);
  });
}

}  // namespace lamina::cpu
