#include "bench/volume.h"

#include <cmath>
#include <numbers>

#include "core/saturate.h"
#include "core/text.h"
#include "core/thread_pool.h"

namespace lamina::bench {
namespace {

/// Close to a standard normal deviate: the sum of the four quarters of a hash.
float noiseAt(std::uint64_t voxel) {
  std::uint64_t bits = (voxel + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
  bits ^= bits >> 31;
  const auto sum =
      static_cast<int>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48));
  return (static_cast<float>(sum) / 65535 - 2) * std::numbers::sqrt3_v<float>;
}

/// A stack whose rows come from a function.
class RowSource : public io::Source {
 public:
  /// Writes `count` samples, from the voxel with the number `first`.
  using Fill = std::function<void(Index first, Index count, std::byte* samples)>;

  RowSource(const Shape& shape, SampleType type, Fill fill) : info_{shape, type}, fill_(std::move(fill)) {}

  const StackInfo& info() const override { return info_; }
  void read(const Box& slice, const PlaneView& into) const override {
    for (Index y = 0; y < into.height; ++y) {
      fill_((slice.z.begin * info_.shape.y + slice.y.begin + y) * info_.shape.x + slice.x.begin, into.width,
            into.row(y));
    }
  }

 private:
  StackInfo info_;
  Fill fill_;
};

io::Dataset generated(const std::string& name, const Shape& shape, SampleType type,
                      const RowSource::Fill& fill) {
  return {.name = name, .identity = name, .series = {{name, std::make_shared<RowSource>(shape, type, fill)}}};
}

}  // namespace

io::Dataset makePsf(const std::string& name) {
  return generated(
      name, {.z = 9, .y = 17, .x = 17}, SampleType::Float32, [](Index first, Index count, std::byte* row) {
        for (Index voxel = first; voxel < first + count; ++voxel) {
          const Zyx<Index> offset{voxel / 17 / 17 - 4, voxel / 17 % 17 - 8, voxel % 17 - 8};
          const double sigmas = std::hypot(2 * offset.z, offset.y, offset.x) / 2;
          reinterpret_cast<float*>(row)[voxel - first] = static_cast<float>(std::exp(-sigmas * sigmas / 2));
        }
      });
}

Blobs::Blobs(Evaluator& evaluator, Index slices)
    : shape_{.z = slices, .y = 1024, .x = 1024},
      voxels_(std::make_shared<std::vector<std::uint16_t>>(shape_.voxels())) {
  const io::Dataset noise =
      generated("noise", shape_, SampleType::Float32, [](Index first, Index count, std::byte* row) {
        for (Index x = 0; x < count; ++x) reinterpret_cast<float*>(row)[x] = noiseAt(first + x);
      });
  const NodePtr field = bindRecipe({{parseStep("gaussian sigma=5")}}, sourceNode(noise)).result();
  const auto to_unit_variance = static_cast<float>(std::pow(2 * std::sqrt(std::numbers::pi) * 5, 1.5));

  ThreadPool threads;
  evaluator.read(*field, shape_.volume(0, 0), [&](Index z, const PlaneView& plane) {
    threads.forEach(shape_.y, [&](Index y) {
      const Index first = (z * shape_.y + y) * shape_.x;
      for (Index x = 0; x < shape_.x; ++x) {
        const float signal =
            200 + 3000 * std::clamp(plane.row<float>(y)[x] * to_unit_variance - 1.3F, 0.0F, 1.0F);
        (*voxels_)[first + x] =
            saturate<std::uint16_t>(signal + std::sqrt(signal) * noiseAt(shape_.voxels() + first + x));
      }
    });
  });
  evaluator.clear();
}

io::Dataset Blobs::stack(Index depth) const {
  const auto fill = [shape = shape_, voxels = voxels_](Index first, Index count, std::byte* row) {
    const Index area = shape.y * shape.x;
    const Index turn = first / area % (2 * shape.z);
    const Index z = std::min(turn, 2 * shape.z - 1 - turn);
    std::memcpy(row, &(*voxels)[z * area + first % area], count * sizeof(std::uint16_t));
  };
  return generated(concat("volume of ", depth), {.z = depth, .y = shape_.y, .x = shape_.x},
                   SampleType::UInt16, fill);
}

}  // namespace lamina::bench
