#pragma once

#include <array>
#include <functional>
#include <span>

#include "core/job.h"
#include "gpu/device_table.h"
#include "gpu/fourier_plans.h"

namespace lamina::gpu {

/// What kernels need to know of the card.
struct CardLimits {
  int multiprocessors = 0;
  /// The most that a block can ask for.
  int shared_bytes = 0;
  /// One instruction compares two pairs of 16-bit integers, as from Hopper on.
  bool packs_comparisons = false;
};

/// The stream that kernels run on, with the small buffers that they share. All use of a slab is on this
/// stream, apart from drawing, so a slab can go to its next user while work on it is still queued.
class Queue {
 public:
  explicit Queue(const CardLimits& limits) : limits_(limits) {}

  const Stream& stream() const { return stream_; }
  const CardLimits& limits() const { return limits_; }
  FourierPlans& fourier() { return fourier_; }

  /// The device's copy of `entries`. It lasts until kTables more have been sent, so send just before a
  /// launch.
  template <class Entry>
  const Entry* send(const std::vector<Entry>& entries) {
    return tables_[sent_++ % kTables].send(entries, stream_);
  }

  /// As send(), for a list with an entry for each object, of which the card should not hold kTables copies.
  /// It lasts until the next such list.
  template <class Entry>
  const Entry* sendList(const std::vector<Entry>& entries) {
    return list_.send(entries, stream_);
  }

  /// A view of `block` through a pointer table on the device, which lasts as send() says.
  template <class T>
  StackView<T> view(const Block& block) {
    return {send(block.slices), block.pitch_bytes, block.box};
  }

  /// Has `launch` add to `count` zeros in device memory, waits, and gives them. They last until the next
  /// call.
  template <class T>
  std::span<const T> gather(Index count, const std::function<void(T*)>& launch) {
    launch(reinterpret_cast<T*>(clearResults(count * sizeof(T))));
    return {reinterpret_cast<const T*>(fetchResults(count * sizeof(T))), static_cast<std::size_t>(count)};
  }

  /// Has `call(room, bytes)` queue one of CUB's algorithms, with the little device memory that it asks for.
  template <class Call>
  void withRoom(const char* doing, const Call& call) {
    std::size_t bytes = 0;
    // Without room, it only says how much it needs.
    check(call(nullptr, bytes), doing);
    check(call(room_.reserve(static_cast<Index>(bytes)), bytes), doing);
  }

  /// Calls `launch` on parts of `output` that each take a few milliseconds, at about `operations` per voxel,
  /// and looks at `job` between them. A card that also drives a display kills a kernel that runs for two
  /// seconds.
  void inBursts(const Block& output, Index operations, const Job& job,
                const std::function<void(const Block&)>& launch);

 private:
  static constexpr std::size_t kTables = 16;

  std::byte* clearResults(Index bytes);
  const std::byte* fetchResults(Index bytes);

  CardLimits limits_;
  Stream stream_;
  FourierPlans fourier_{stream_};
  std::array<DeviceTable, kTables> tables_;
  std::size_t sent_ = 0;
  DeviceTable list_;
  DeviceBuffer room_;
  DeviceBuffer results_;
  PinnedBuffer results_on_host_;
};

}  // namespace lamina::gpu
