#include "cpu/backend.h"

#include "core/text.h"
#include "core/thread_pool.h"
#include "cpu/host_budget.h"
#include "cpu/host_memory.h"
#include "cpu/presenter.h"
#include "ops/kernels/list.h"

namespace lamina::cpu {

/// Calls the run() that the kernel's family defines under cpu/kernels. The work is done when it returns.
template <class Description>
void dispatch(const Description& kernel, const Launch& launch, ThreadPool& threads) {
  void run(const Description&, const Launch&, ThreadPool&);
  run(kernel, launch, threads);
}

void run(const HostLoop& loop, const Launch& /*launch*/, ThreadPool& threads) {
  threads.forEach(loop.count, loop.body);
}

namespace {

class HostSlab final : public Slab {
 public:
  HostSlab(Index pitch_bytes, Index rows) : pitch_bytes_(pitch_bytes), memory_(pitch_bytes * rows) {}
  /// glibc keeps freed blocks of up to 32 MiB, and cannot use an aligned one again once a small block has
  /// settled beside it. So evicted slabs would pile up outside the budget.
  ~HostSlab() override { memory_.discard(); }

  std::byte* data() const override { return memory_.data(); }
  Index pitchBytes() const override { return pitch_bytes_; }

 private:
  Index pitch_bytes_;
  HostBuffer memory_;
};

/// It has no queue: each call returns when its work is done.
class CpuBackend final : public Backend {
 public:
  explicit CpuBackend(int threads) : threads_(std::make_shared<ThreadPool>(threads)), readers_(threads) {}

  std::string name() const override { return "cpu"; }
  std::string description() const override {
    return concat("CPU, ", threads_->size(), threads_->size() == 1 ? " thread" : " threads");
  }
  Index defaultBudgetBytes() const override { return defaultHostBudgetBytes(); }
  Index pieceVoxels() const override { return Index{std::max(threads_->size(), 8)} << 21; }

  Index pitchFor(Index row_bytes) const override { return roundUp(row_bytes, kCacheLineBytes); }
  std::unique_ptr<Slab> allocate(Index row_bytes, Index rows) override {
    return std::make_unique<HostSlab>(pitchFor(row_bytes), rows);
  }

  void upload(const Block& block, const PlaneVisitor& fill) override {
    readers_.forEach(block.box.z.size(), [&](Index slice) {
      const Index z = block.box.z.begin + slice;
      fill(z, block.hostPlane(z));
    });
  }
  void download(const Block& block, const PlaneVisitor& read) override {
    for (Index z = block.box.z.begin; z < block.box.z.end; ++z) read(z, block.hostPlane(z));
  }
  void run(const Kernel& kernel, const Launch& launch) override {
    try {
      Kernels::visit(kernel, [&](const auto& chosen) { dispatch(chosen, launch, *threads_); });
    } catch (const std::bad_alloc&) {
      throw OutOfMemory("The computer ran out of memory. Close other programs, or lower --memory.");
    }
  }
  void finish() override {}

  std::unique_ptr<Presenter> makePresenter() override { return cpu::makePresenter(threads_); }

 private:
  std::shared_ptr<ThreadPool> threads_;
  /// They are not those above, so that kernels go on while an upload waits for the disk.
  ThreadPool readers_;
};

}  // namespace

std::shared_ptr<Backend> makeBackend(int threads) {
  return std::make_shared<CpuBackend>(threads);
}

}  // namespace lamina::cpu
