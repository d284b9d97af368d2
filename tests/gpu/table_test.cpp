// Pitched slabs and pointer tables, on the card.

#include <opencv2/core/mat.hpp>

#include "tests/gpu/table_kernels.h"
#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

Volume smallValues(const Zyx<Index>& size, SampleType type) {
  return Volume::random(boxOf(size), type, 1, {0, 100});
}

Volume withMarks(Volume volume) {
  forEachVoxel(volume.box(),
               [&](Index z, Index y, Index x) { volume.set(z, y, x, volume.at(z, y, x) + markOf(z, y, x)); });
  return volume;
}

Index freeDeviceBytes() {
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  gpu::check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for its free memory");
  return static_cast<Index>(free_bytes);
}

class PointerTable : public BackendTest {
 protected:
  /// What comes back when a kernel has marked `input` through its table.
  Volume marked(const Block& input) const {
    const Block output = poisonedBlock({input.box, input.type});
    backend().finish();
    gpu::Queue queue({});
    addMarks(queue, input, output);
    queue.stream().wait();
    return toVolume(output);
  }

  /// The same for a block that `fill` writes, in place of `like`.
  Volume marked(const Volume& like, const PlaneVisitor& fill) const {
    const Block input = poisonedBlock({like.box(), like.type()});
    backend().upload(input, fill);
    return marked(input);
  }

  /// Allocates `count` arrays of floats, each one shorter than the last, and checks their sums on the card.
  static void checkRaggedSums(Index count, Index longest) {
    gpu::Queue queue({});
    std::vector<std::unique_ptr<gpu::PitchedSlab>> arrays;
    std::vector<gpu::RaggedEntry> entries;
    std::vector<double> expected;
    for (Index j = 0; j < count; ++j) {
      const Volume values = Volume::constant(boxOf({1, 1, longest - j}), SampleType::Float32, 0.5 * j);
      const Index bytes = std::ssize(values.bytes());
      const auto& array = arrays.emplace_back(std::make_unique<gpu::PitchedSlab>(bytes, 1));
      gpu::check(cudaMemcpyAsync(array->data(), values.bytes().data(), bytes, cudaMemcpyHostToDevice,
                                 queue.stream().get()),
                 "sending an array");
      entries.push_back({array->data(), array->pitchBytes(), 1, longest - j});
      double& sum = expected.emplace_back(0);
      for (Index x = 0; x < longest - j; ++x) sum += 0.5 * j + markOf(j, 0, x);
    }
    EXPECT_EQ(markAndSum(queue, entries), expected);
  }
};

TEST_P(PointerTable, LeadsToEveryVoxelAtEverySizeAndType) {
  const std::vector<std::pair<Index, Index>> sizes = {
      {1, 1},   {2, 2},    {4, 4},    {10, 2},    {11, 2},     {10, 5},     {5, 10},
      {5, 100}, {100, 50}, {50, 100}, {100, 100}, {384, 1536}, {1536, 384}, {1536, 1536}};
  for (const SampleType type :
       {SampleType::UInt8, SampleType::UInt16, SampleType::Int32, SampleType::Float32}) {
    for (const auto& [height, width] : sizes) {
      const Volume volume = smallValues({2, height, width}, type);
      EXPECT_TRUE(sameVoxels(marked(toBlock(volume)), withMarks(volume)))
          << nameOf(type) << ", " << height << " x " << width;
    }
  }
}

TEST_P(PointerTable, RowsArePitchedAsTheDriverChooses) {
  const Block block = pool().allocate({boxOf({3, 5, 100}), SampleType::UInt16});
  EXPECT_EQ(block.pitch_bytes, gpu::PitchedSlab(200, 2).pitchBytes());
  EXPECT_GT(block.pitch_bytes, 200);
}

TEST_P(PointerTable, TakesARegionOfAMat) {
  const Volume volume = smallValues({1, 37, 53}, SampleType::UInt16);
  cv::Mat whole(64, 301, CV_16U, cv::Scalar(9999));
  cv::Mat region = whole(cv::Rect(11, 7, 53, 37));
  ASSERT_FALSE(region.isContinuous());
  const PlaneView host{region.ptr<std::byte>(), static_cast<Index>(region.step), region.rows, region.cols,
                       volume.type()};
  copyPlane(volume.plane(0), host);
  EXPECT_TRUE(sameVoxels(marked(volume, [&](Index, const PlaneView& plane) { copyPlane(host, plane); }),
                         withMarks(volume)));
}

TEST_P(PointerTable, TakesSlicesFromSeparateHostBuffers) {
  const Volume volume = smallValues({9, 21, 45}, SampleType::Float32);
  std::vector<Volume> slices;
  for (Index z = 8; z >= 0; --z) slices.push_back(volume.crop(volume.box().slice(z)));
  const auto fill = [&](Index z, const PlaneView& plane) { copyPlane(slices[8 - z].plane(z), plane); };
  EXPECT_TRUE(sameVoxels(marked(volume, fill), withMarks(volume)));
}

TEST_P(PointerTable, TakesRowsThatWereAllocatedSeparately) {
  const Volume volume = smallValues({1, 50, 77}, SampleType::Int32);
  std::vector<std::vector<std::int32_t>> rows;
  for (Index y = 0; y < 50; ++y) {
    const auto* row = volume.plane(0).row<std::int32_t>(y);
    rows.emplace_back(row, row + 77);
  }
  const auto fill = [&](Index, const PlaneView& plane) {
    for (Index y = 0; y < plane.height; ++y) std::ranges::copy(rows[y], plane.row<std::int32_t>(y));
  };
  EXPECT_TRUE(sameVoxels(marked(volume, fill), withMarks(volume)));
}

TEST_P(PointerTable, ReversesAndRepeatsSlicesWithoutACopy) {
  const Volume volume = smallValues({4, 6, 40}, SampleType::UInt8);
  const Block stored = toBlock(volume);
  const Index bytes_before = pool().use().allocated_bytes;
  const std::array<Index, 6> order = {3, 2, 1, 0, 0, 0};
  Block reordered;
  Volume expected(boxOf({6, 6, 40}), volume.type());
  for (Index z = 0; z < 6; ++z) {
    reordered.append(stored.withZ({order[z], order[z] + 1}));
    copyPlane(volume.plane(order[z]), expected.plane(z));
  }
  reordered.box = expected.box();
  EXPECT_EQ(pool().use().allocated_bytes, bytes_before);
  EXPECT_TRUE(sameVoxels(marked(reordered), withMarks(expected)));
}

TEST_P(PointerTable, HoldsARaggedCollectionAndGivesItsMemoryBack) {
  // CUDA loads a kernel, and keeps it, when it is first used.
  checkRaggedSums(3, 10);
  const Index free_before = freeDeviceBytes();
  checkRaggedSums(3584, 10'752);
  EXPECT_EQ(freeDeviceBytes(), free_before);
}

TEST_P(PointerTable, AnAllocationThatFailsSpoilsNothing) {
  EXPECT_THROW(gpu::PitchedSlab(Index{1} << 20, Index{1} << 24), OutOfMemory);
  const Volume volume = smallValues({2, 3, 4}, SampleType::UInt16);
  EXPECT_TRUE(sameVoxels(marked(toBlock(volume)), withMarks(volume)));
}

INSTANTIATE_TEST_SUITE_P(, PointerTable, ::testing::Values("cuda"),
                         [](const auto& name) { return name.param; });

}  // namespace
}  // namespace lamina::testing
