#include "core/thread_pool.h"

#include <gtest/gtest.h>

#include <atomic>
#include <latch>
#include <thread>
#include <vector>

#include "core/error.h"

namespace lamina {
namespace {

TEST(ThreadPool, EveryIterationRunsOnceAlsoInNestedLoopsFromSeveralThreads) {
  for (const int threads : {1, 4}) {
    ThreadPool pool(threads);
    std::vector<std::atomic<int>> runs(20 * 7);
    const auto loop = [&] {
      pool.forEach(20,
                   [&](Index outer) { pool.forEach(7, [&](Index inner) { ++runs[outer * 7 + inner]; }); });
    };
    std::jthread other(loop);
    loop();
    other.join();
    pool.forEach(0, [&](Index) { ++runs[0]; });
    EXPECT_EQ(std::ranges::count(runs, 2, [](const auto& count) { return count.load(); }), std::ssize(runs));
  }
}

TEST(ThreadPool, AllItsThreadsWorkAtOnce) {
  ThreadPool pool(3);
  std::latch together(pool.size());
  pool.forEach(3, [&](Index) { together.arrive_and_wait(); });
  EXPECT_TRUE(together.try_wait());
}

TEST(ThreadPool, AnExceptionEndsTheLoopButNotThePool) {
  ThreadPool pool(3);
  std::atomic<int> started = 0;
  const auto fail = [&](Index) {
    ++started;
    throw Cancelled();
  };
  EXPECT_THROW(pool.forEach(1000, fail), Cancelled);
  EXPECT_LE(started.exchange(0), pool.size());
  pool.forEach(10, [&](Index) { ++started; });
  EXPECT_EQ(started, 10);
}

}  // namespace
}  // namespace lamina
