#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/thread_pool.h"
#include "gpu/owners.h"

namespace lamina::gpu {

/// Moves slices between the host and the card through pinned buffers, so that reading or writing one batch of
/// slices overlaps the copy of another. Buffers are pinned on first use, which is slow, and then kept.
class Transfer {
 public:
  Transfer(const Stream& stream, ThreadPool& threads);
  ~Transfer();
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  /// As Backend has them.
  void upload(const Block& block, const PlaneVisitor& fill);
  void download(const Block& block, const PlaneVisitor& read);

 private:
  struct Stage {
    PinnedBuffer buffer;
    Event copied;
  };
  class Loan;

  /// Queues the copy of some slices, which lie one after the other in `stage`.
  void copy(const Block& batch, Stage& stage, cudaMemcpyKind direction);

  const Stream& stream_;
  /// So that a download on another thread does not queue behind later kernels and uploads.
  Stream downloads_;
  ThreadPool& threads_;
  /// That of the thread that made this. Each thread of the pool must choose it for itself.
  int card_ = 0;
  std::mutex mutex_;
  std::condition_variable returned_;
  /// The one whose copy was queued first comes first.
  std::deque<std::unique_ptr<Stage>> free_stages_;
  Index lent_ = 0;
};

}  // namespace lamina::gpu
