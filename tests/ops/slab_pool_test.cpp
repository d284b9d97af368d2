#include "ops/slab_pool.h"

#include <set>
#include <thread>

#include "tests/support/backend_test.h"

namespace lamina::testing {
namespace {

class Pool : public BackendTest {
 protected:
  static BlockShape slices(Index count, Index height = 4) {
    return {boxOf({count, height, 70}), SampleType::UInt16};
  }
  Index bytesOf(Index count) const { return pool().bytesFor(slices(count)); }
};

TEST_P(Pool, SlicesShareSlabsWithoutOverlapping) {
  SlabPool small(backend(), bytesOf(48));
  const Block block = small.allocate(slices(8));
  EXPECT_EQ(std::set(block.leases.begin(), block.leases.end()).size(), 3);
  EXPECT_EQ(small.use().leased_bytes, bytesOf(8));
  const Volume volume = Volume::random(block.box, block.type, 1);
  upload(backend(), volume, block);
  EXPECT_TRUE(sameVoxels(toVolume(block), volume));
  EXPECT_TRUE(
      sameVoxels(toVolume(block.withZ({2, 7}).withY({1, 3})), volume.crop({0, 0, {2, 7}, {1, 3}, {0, 70}})));
}

TEST_P(Pool, ASlabIsReusedOnceItsLastLeaseEndsOnAnyThread) {
  Block block = pool().allocate(slices(3));
  const std::vector<std::byte*> first = block.slices;
  Block part = block.withZ({1, 2});
  block = {};
  EXPECT_EQ(pool().use().leased_bytes, bytesOf(3));
  std::jthread([&part] { part = {}; }).join();
  EXPECT_EQ(pool().use().leased_bytes, 0);
  EXPECT_EQ(pool().allocate(slices(3)).slices, first);
  EXPECT_EQ(pool().use().peak_bytes, bytesOf(3));
  pool().trim();
  EXPECT_EQ(pool().use().allocated_bytes, 0);
}

TEST_P(Pool, TheBudgetIsExactAndARefusalKeepsNothing) {
  SlabPool small(backend(), bytesOf(4));
  EXPECT_THROW(small.allocate(slices(5)), OutOfMemory);
  EXPECT_EQ(small.use().leased_bytes, 0);
  EXPECT_NO_THROW(small.allocate(slices(4)));
  EXPECT_NO_THROW(small.allocate(slices(2, 8)));
  EXPECT_EQ(small.use().peak_bytes, bytesOf(4));
}

TEST_P(Pool, AReclaimedSlabIsReusedAndAtMostAQuarterIsLeftIdle) {
  std::vector<Block> cache;
  SlabPool small(backend(), bytesOf(16), [&cache] {
    if (cache.empty()) return false;
    cache.pop_back();
    return true;
  });
  while (cache.size() < 16) cache.push_back(small.allocate(slices(1)));
  const std::vector<std::byte*> last = cache.back().slices;
  const Block same = small.allocate(slices(1));
  EXPECT_EQ(same.slices, last);
  EXPECT_EQ(cache.size(), 15);

  const Block taller = small.allocate(slices(1, 8));
  EXPECT_EQ(small.use().allocated_bytes, bytesOf(16));
  EXPECT_GE(small.use().leased_bytes, bytesOf(12));
}

TEST_P(Pool, ABlockIsNeverMisaligned) {
  EXPECT_THROW(pool().allocate({{0, 0, {0, 1}, {0, 1}, {1, 5}}}), std::logic_error);
  Block block = pool().allocate(slices(2));
  EXPECT_THROW(block.withZ({1, 3}), std::logic_error);
  EXPECT_THROW(block.withY({-1, 1}), std::logic_error);
  EXPECT_THROW(block.append(pool().allocate(slices(1, 8))), std::logic_error);
}

LAMINA_ON_EACH_BACKEND(Pool);

}  // namespace
}  // namespace lamina::testing
