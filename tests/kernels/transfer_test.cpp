#include <numeric>

#include "ops/kernels/pointwise.h"
#include "tests/kernels/kernel_test.h"

namespace lamina::testing {
namespace {

class Transfer : public KernelTest {};

TEST_P(Transfer, EveryTypeComesBackAtOddSizes) {
  for (const SampleType type : kSampleTypes) {
    for (const Size& size : kOddSizes) {
      const Volume volume = awkwardVolume(boxOf(size), type, 1);
      const Volume found =
          written({volume.box(), type}, [&](const Block& block) { upload(backend(), volume, block); });
      ASSERT_TRUE(sameVoxels(found, volume));
    }
  }
}

TEST_P(Transfer, LongAxesAndLargeSlicesComeBack) {
  for (const Size& size :
       {kLongSizes[0], kLongSizes[1], kLongSizes[2], Size{70, 500, 501}, Size{2, 4100, 4099}}) {
    const Volume volume = Volume::random(boxOf(size), SampleType::UInt16, 2);
    ASSERT_TRUE(sameVoxels(toVolume(toBlock(volume)), volume));
  }
}

TEST_P(Transfer, PartsOfBlocksComeBack) {
  const Volume volume = Volume::random(boxOf(kCutSize), SampleType::Int32, 3);
  for (const Block& block : {toBlock(volume), toScatteredBlock(volume)}) {
    for (const Box& part : partsOfStack()) {
      const Block some = block.withZ(part.z).withY(part.y);
      ASSERT_TRUE(sameVoxels(toVolume(some), volume.crop(some.box)));
    }
  }
}

TEST_P(Transfer, DownloadsSlicesInOrder) {
  std::vector<Index> seen;
  backend().download(poisonedBlock({boxOf({1, 9, 9}).withZ({7, 107})}),
                     [&](Index z, const PlaneView&) { seen.push_back(z); });
  std::vector<Index> expected(100);
  std::iota(expected.begin(), expected.end(), 7);
  EXPECT_EQ(seen, expected);
}

TEST_P(Transfer, CarriesOnAfterAFailure) {
  const Volume volume = Volume::random(boxOf({40, 9, 77}), SampleType::UInt8, 4);
  const Block block = toBlock(volume);
  const auto failAtSeven = [](Index z, const PlaneView&) {
    if (z == 7) throw Error("The disk is gone");
  };
  EXPECT_THROW(backend().upload(block, failAtSeven), Error);
  EXPECT_THROW(backend().download(block, failAtSeven), Error);
  EXPECT_THROW(backend().allocate(Index{1} << 20, Index{1} << 30), OutOfMemory);
  EXPECT_TRUE(sameVoxels(resultOf(Convert{}, {volume}, {volume.box(), volume.type()}), volume));
}

TEST_P(Transfer, SlabsHaveThePromisedPitch) {
  for (const Index row_bytes : {32, 96, 512, 544, 100'000}) {
    EXPECT_GE(backend().pitchFor(row_bytes), row_bytes);
    EXPECT_EQ(backend().allocate(row_bytes, 3)->pitchBytes(), backend().pitchFor(row_bytes));
  }
}

// Nothing waits between the launches, and each block goes back to the pool while its reader may be queued.
TEST_P(Transfer, QueuedWorkRunsInOrder) {
  const Volume start = Volume::random(boxOf({9, 100, 300}), SampleType::UInt16, 5, {0, 1000});
  Block block = toBlock(start);
  constexpr int kSteps = 300;
  for (int step = 0; step < kSteps; ++step) {
    const Block next = pool().allocate({block.box, block.type});
    backend().run(Arithmetic{Operator::Add, 1}, {{&block, 1}, {&next, 1}, pool(), Job{}});
    block = next;
  }
  EXPECT_TRUE(sameVoxels(toVolume(block), tabulate(start.box(), start.type(), [&](Index z, Index y, Index x) {
                           return start.at(z, y, x) + kSteps;
                         })));
}

LAMINA_ON_EACH_BACKEND(Transfer);

}  // namespace
}  // namespace lamina::testing
