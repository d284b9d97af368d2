// The method of ops/kernels/mean.h, on rows that stay in the first-level cache. Bound by loads and stores, at
// a few for each run and for each step of the x radius.

#include "ops/kernels/mean.h"

#include <cmath>

#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// Sums some function of the voxels over the footprints of one row of a tile at a time.
class FootprintSums {
 public:
  FootprintSums(const std::vector<Footprint::Run>& widest_first, const Block& input, Range x)
      : runs_(widest_first),
        input_(input),
        reach_(x.grown(widest_first.front().half_width)),
        columns_(reach_.size()),
        left_(x.size()),
        right_(x.size()) {}

  template <class T, class Term>
  std::span<float> of(Index z, Index y, Term term) {
    for (std::vector<float>* sums : {&columns_, &left_, &right_}) std::ranges::fill(*sums, 0);
    const Range held = reach_.within(input_.box.x);
    float* joined = &columns_[held.begin - reach_.begin];
    const int radius = runs_.front().half_width;
    auto run = runs_.begin();
    for (int k = radius; k >= 0; --k) {
      for (; run != runs_.end() && run->half_width == k; ++run) {
        const T* row = &input_.hostView<const T>().nearest(z + run->dz, y + run->dy, held.begin);
        vectorised([=, count = held.size()] {
          for (Index i = 0; i < count; ++i) joined[i] += term(static_cast<float>(row[i]));
        });
      }
      std::fill(columns_.data(), joined, *joined);
      std::fill(joined + held.size(), columns_.data() + columns_.size(), joined[held.size() - 1]);
      add(&columns_[radius - k], left_);
      if (k > 0) add(&columns_[radius + k], right_);
    }
    add(right_.data(), left_);
    return left_;
  }

 private:
  static void add(const float* terms, std::span<float> sums) {
    vectorised([=] {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += terms[i];
    });
  }

  const std::vector<Footprint::Run>& runs_;
  const Block& input_;
  Range reach_;
  std::vector<float> columns_;
  std::vector<float> left_;
  std::vector<float> right_;
};

}  // namespace

void run(const Mean& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const std::vector<Footprint::Run> runs = kernel.footprint.widestFirst();
  const float scale = kernel.scale();
  const float whole_weight = static_cast<float>(kernel.footprint.voxels()) * scale;
  const auto scaled = [scale](float value) { return std::isnan(value) ? 0 : value * scale; };
  const auto weight = [scale](float value) { return std::isnan(value) ? 0 : scale; };

  forEachTile(threads, launch.job, output.box, {1, 16, 1024}, [&](const Box& tile) {
    FootprintSums values(runs, input, tile.x);
    FootprintSums counts(runs, input, tile.x);
    for (Index y = tile.y.begin; y < tile.y.end; ++y) {
      const Index z = tile.z.begin;
      const std::span<float> sums =
          visitKernelType(input.type, [&]<class T>(T) { return values.of<T>(z, y, scaled); });
      const float* weights = isFloat(input.type) ? counts.of<float>(z, y, weight).data() : nullptr;
      vectorised([=] {
        for (std::size_t i = 0; i < sums.size(); ++i)
          sums[i] /= weights != nullptr ? weights[i] : whole_weight;
      });
      narrow(sums.data(), tile.x.size(), output.type, Strip{z, y, tile.x.begin}.in(output));
    }
  });
}

}  // namespace lamina::cpu
