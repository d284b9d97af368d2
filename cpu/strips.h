#pragma once

#include <functional>

#include "core/thread_pool.h"
#include "cpu/host_memory.h"
#include "ops/backend.h"

// How kernels share a box out among threads.
namespace lamina::cpu {

/// Calls `body` for tiles of at most `size` that cover `box`, several at once. Throws Cancelled if the job is
/// stopped.
void forEachTile(ThreadPool& threads, const Job& job, const Box& box, const Zyx<Index>& size,
                 const std::function<void(const Box& tile)>& body);

/// A tile size of about `voxels`, in whole rows unless one row is more than that.
Zyx<Index> tileOfAbout(Index voxels, const Box& box);

/// A part of one row, short enough that a few copies of it in double stay in the first-level cache.
struct Strip {
  static constexpr Index kMostVoxels = 512;

  Index z = 0;
  Index y = 0;
  Index x = 0;
  Index voxels = 0;

  /// Its first sample in a block that holds it.
  template <class T = std::byte>
  T* in(const Block& block) const {
    return reinterpret_cast<T*>(block.hostView<std::byte>().row(z, y) +
                                (x - block.box.x.begin) * sampleBytes(block.type));
  }
  Strip inSlice(Index slice) const { return {slice, y, x, voxels}; }
};

/// The values of a strip, undefined at first.
struct alignas(kCacheLineBytes) StripValues : std::array<double, Strip::kMostVoxels> {};

using StripVisitor = std::function<void(const Strip& strip)>;

/// Visits all of `box` in order, on this thread.
void forEachStrip(const Box& box, const StripVisitor& visit);
/// Visits all of `box`, on all threads.
void forEachStrip(ThreadPool& threads, const Job& job, const Box& box, const StripVisitor& visit);

}  // namespace lamina::cpu
