#pragma once

#include <bit>
#include <utility>

#include "cpu/simd/instruction_set.h"
#include "cpu/strips.h"
#include "ops/methods/gather.h"
#include "ops/slab_pool.h"

namespace lamina::cpu {

/// Runs the passes of ops/methods/executor.h, a tile to a thread at a time.
class Executor {
 public:
  Executor(const Launch& launch, ThreadPool& threads) : launch_(launch), threads_(threads) {}

  template <class T>
  StackView<T> view(const Block& block) const {
    return block.hostView<T>();
  }
  template <class T>
  const T* send(std::span<const T> values) const {
    return values.data();
  }
  Block allocate(const BlockShape& shape) const { return launch_.pool.allocate(shape); }

  template <class Task>
  void forEach(const Box& box, const Task& task) const {
    inTiles(box, [&](const Box& tile) { vectorised([=] { walk(tile, task); }); });
  }
  template <class Task>
  void forEach(Index count, const Task& task) const {
    if (count == 0) return;
    inTiles({.z = {0, 1}, .y = {0, 1}, .x = {0, count}}, [&](const Box& tile) {
      for (Index i = tile.x.begin; i < tile.x.end; ++i) task(i);
    });
  }

  template <class Task>
  Index sum(const Box& box, const Task& task) const {
    std::atomic<Index> total = 0;
    inTiles(box, [&](const Box& tile) {
      Index own = 0;
      walk(tile, [&own, task](Index z, Index y, Index x) { own += task(z, y, x); });
      total += own;
    });
    return total;
  }

  template <class T, class Task>
  std::vector<T> collect(Index count, const Task& task) const {
    std::vector<T> results(count);
    for (Index i = 0; i < count; ++i) results[i] = task(i);
    return results;
  }

  static void accumulate(std::uint32_t* numbers, Index count) {
    std::uint32_t total = 0;
    for (Index i = 0; i + 1 < count; ++i) total += std::exchange(numbers[i], total);
    numbers[count - 1] = total;
  }

  template <class Gathered, class Wants, class Add>
  void gather(const Box& box, const methods::SumsTable<Gathered>& table, const Wants& wants,
              const Add& add) const {
    inTiles(box, [&](const Box& tile) {
      if (table.isFull()) return;
      // An object mostly goes on in the row below, so each stretch of columns keeps a tally of its own.
      std::vector<methods::Tally<Gathered>> tallies(divideUp(tile.x.size(), kStretch), {table});
      vectorised([=, first = tallies.data()] { gatherInStretches(tile, first, wants, add); });
      for (methods::Tally<Gathered>& tally : tallies) tally.flush();
    });
  }

  /// mergeByKey() does it as quickly.
  template <class Gathered>
  static void putInOrder(const methods::SumsTable<Gathered>& /*table*/, Index /*count*/) {}

 private:
  static constexpr Index kStretch = 32;

  template <class Tally, class Wants, class Add>
  static void gatherInStretches(const Box tile, Tally* tallies, const Wants wants, const Add add) {
    for (Index z = tile.z.begin; z < tile.z.end; ++z) {
      for (Index y = tile.y.begin; y < tile.y.end; ++y) {
        Tally* tally = tallies;
        for (Index first = tile.x.begin; first < tile.x.end; first += kStretch, ++tally) {
          const Index count = std::min(kStretch, tile.x.end - first);
          std::uint32_t wanted = 0;
          for (int i = 0; i < count; ++i) wanted |= (wants(z, y, first + i) ? 1U : 0U) << i;
          for (; wanted != 0; wanted &= wanted - 1) add(z, y, first + std::countr_zero(wanted), *tally);
        }
      }
    }
  }

  void inTiles(const Box& box, const std::function<void(const Box&)>& body) const {
    constexpr Index kTasksInTile = Index{1} << 15;
    forEachTile(threads_, launch_.job, box, tileOfAbout(kTasksInTile, box), body);
  }

  /// Both are copies, so that the compiler knows that no store changes them.
  template <class Task>
  static void walk(const Box tile, const Task task) {
    for (Index z = tile.z.begin; z < tile.z.end; ++z) {
      for (Index y = tile.y.begin; y < tile.y.end; ++y) {
        for (Index x = tile.x.begin; x < tile.x.end; ++x) task(z, y, x);
      }
    }
  }

  const Launch& launch_;
  ThreadPool& threads_;
};

}  // namespace lamina::cpu

/// Defines the back end's run() of a kernel as the one in ops/methods.
#define LAMINA_RUN_AS_METHOD(Description)                                          \
  void run(const Description& kernel, const Launch& launch, ThreadPool& threads) { \
    Executor executor(launch, threads);                                            \
    methods::run(executor, kernel, launch);                                        \
  }
