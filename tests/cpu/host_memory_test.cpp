#include "cpu/host_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <fstream>

#include "cpu/backend.h"
#include "cpu/host_budget.h"
#include "tests/support/environment.h"

namespace lamina::testing {
namespace {

class ControlGroups : public ::testing::Test {
 protected:
  void write(const std::filesystem::path& name, const std::string& text) const {
    std::filesystem::create_directories((root_ / name).parent_path());
    std::ofstream(root_ / name) << text << '\n';
  }
  std::optional<Index> limit() const { return cpu::controlGroupLimitBytes(root_.path()); }
  std::optional<Index> freeBytes() const { return cpu::freeMemoryBytes(root_.path()); }

 private:
  TemporaryFolder root_;
};

TEST_F(ControlGroups, NoneMeansNoLimit) {
  EXPECT_EQ(limit(), std::nullopt);
  write("proc/self/cgroup", "0::/");
  write("sys/fs/cgroup/memory.max", "max");
  EXPECT_EQ(limit(), std::nullopt);
}

TEST_F(ControlGroups, AContainerSeesItsLimitAtTheRoot) {
  write("proc/self/cgroup", "0::/");
  write("sys/fs/cgroup/memory.max", "8589934592");
  EXPECT_EQ(limit(), Index{8} << 30);
}

TEST_F(ControlGroups, TheTightestParentCounts) {
  write("proc/self/cgroup", "0::/slurm/job_7/step_0");
  write("sys/fs/cgroup/slurm/memory.max", "9000");
  write("sys/fs/cgroup/slurm/job_7/memory.max", "5000");
  write("sys/fs/cgroup/slurm/job_7/step_0/memory.max", "max");
  write("sys/fs/cgroup/slurm/job_8/memory.max", "1000");
  EXPECT_EQ(limit(), 5000);
}

TEST_F(ControlGroups, ReadsVersionOne) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/other\n4:memory:/job");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712");
  write("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "7000");
  write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000");
  EXPECT_EQ(limit(), 7000);
}

TEST_F(ControlGroups, WhatIsFreeIsTheLeastOfTheMachineAndEachGroup) {
  EXPECT_EQ(freeBytes(), std::nullopt);
  write("proc/meminfo", "MemTotal: 64 kB\nMemFree: 1 kB\nMemAvailable: 10 kB");
  EXPECT_EQ(freeBytes(), 10240);
  write("proc/self/cgroup", "0::/slurm/job_7");
  write("sys/fs/cgroup/slurm/job_7/memory.max", "5000");
  write("sys/fs/cgroup/slurm/job_7/memory.current", "4000");
  write("sys/fs/cgroup/slurm/job_7/memory.stat", "anon 500\ninactive_file 3000\nactive_file 500");
  EXPECT_EQ(freeBytes(), 4500);
  write("sys/fs/cgroup/slurm/memory.max", "9000");
  write("sys/fs/cgroup/slurm/memory.current", "8000");
  EXPECT_EQ(freeBytes(), 1000);
}

TEST(HostSlab, LeavesNoPagesResident) {
  constexpr Index kBytes = Index{8} << 20;
  const Index page_bytes = sysconf(_SC_PAGESIZE);
  const auto backend = cpu::makeBackend(1);
  // From now on, glibc takes smaller blocks from its heap.
  backend->allocate(3 * kBytes, 1).reset();
  // Each keeps the heap from shrinking over the slab before it.
  std::vector<std::unique_ptr<Slab>> neighbours;
  for (int round = 0; round < 6; ++round) {
    auto slab = backend->allocate(kBytes, 1);
    std::byte* first = slab->data();
    std::fill_n(first, kBytes, std::byte{1});
    neighbours.push_back(backend->allocate(kBytes, 1));
    std::vector<unsigned char> resident(kBytes / page_bytes);
    slab.reset();
    if (mincore(first, kBytes, resident.data()) != 0) {
      EXPECT_EQ(errno, ENOMEM) << "which says that it is no longer mapped";
      continue;
    }
    // The allocator may write at either end, and so bring back a huge page.
    const auto middle = std::span(resident).subspan(resident.size() / 4, resident.size() / 2);
    EXPECT_EQ(std::ranges::count_if(middle, [](unsigned char page) { return (page & 1U) != 0; }), 0);
  }
}

TEST(HostBuffer, BeginsAtACacheLine) {
  for (const Index bytes : {1, 100, 5000, 5'000'000}) {
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(cpu::HostBuffer(bytes).data()) % cpu::kCacheLineBytes, 0U);
  }
}

}  // namespace
}  // namespace lamina::testing
