#pragma once

#include <memory>
#include <span>
#include <string>

#include "core/job.h"
#include "ops/block.h"
#include "ops/kernels/kernel.h"

namespace lamina {

class Presenter;
class SlabPool;

/// What one kernel works on. It writes every voxel of its outputs, and nothing else. An input holds all the
/// voxels that the kernel reaches, as far as the stack goes, and may hold more.
struct Launch {
  std::span<const Block> inputs;
  std::span<const Block> outputs;
  /// For scratch blocks, up to what the operation has declared.
  SlabPool& pool;
  /// A kernel that can take long looks at this every few tens of milliseconds.
  const Job& job;
};

/// A processor and its memory. Work is queued, and runs in order. One thread at a time uses it, but others
/// may meanwhile free slabs, and upload or download blocks that it does not write.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  /// As --device has it: "cpu" or "cuda".
  virtual std::string name() const = 0;
  /// For people: "NVIDIA H100" or "CPU, 8 threads".
  virtual std::string description() const = 0;
  /// The budget to use if the user names none.
  virtual Index defaultBudgetBytes() const = 0;
  /// The most voxels to compute in one go, so that progress moves and a stop is noticed.
  virtual Index pieceVoxels() const = 0;

  /// The pitch that allocate() gives such rows.
  virtual Index pitchFor(Index row_bytes) const = 0;
  /// Throws OutOfMemory.
  virtual std::unique_ptr<Slab> allocate(Index row_bytes, Index rows) = 0;

  /// Has `fill` write each slice of `block` into host memory. Several threads call it at once.
  virtual void upload(const Block& block, const PlaneVisitor& fill) = 0;
  /// Shows each slice of `block` to `read`, in order, on the calling thread.
  virtual void download(const Block& block, const PlaneVisitor& read) = 0;
  /// Queues a kernel. One that gathers numbers for the host waits for them.
  virtual void run(const Kernel& kernel, const Launch& launch) = 0;
  /// Waits for all queued work. Throws DeviceError if any of it failed.
  virtual void finish() = 0;

  /// Any thread may call this. The presenter may outlive the back end.
  virtual std::unique_ptr<Presenter> makePresenter() = 0;
};

}  // namespace lamina
