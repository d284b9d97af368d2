#include "gpu/backend.h"

#include "gpu/presenter.h"
#include "gpu/probe.h"
#include "gpu/queue.h"
#include "gpu/transfer.h"
#include "ops/kernels/list.h"

namespace lamina::gpu {

/// Calls the run() that the kernel's family defines under gpu/kernels, which queues the work.
template <class Description>
void dispatch(Queue& queue, const Description& kernel, const Launch& launch) {
  void run(Queue&, const Description&, const Launch&);
  run(queue, kernel, launch);
}

namespace {

/// More threads than this fill memory no faster than the bus empties it.
constexpr int kMostHostThreads = 16;

class CudaBackend : public Backend {
 public:
  explicit CudaBackend(const Card& card)
      : card_name_(card.description),
        queue_(card.limits),
        transfer_(queue_.stream(), threads_),
        pitch_step_bytes_(PitchedSlab(1, 2).pitchBytes()) {}

  std::string name() const override { return "cuda"; }
  std::string description() const override { return card_name_; }

  Index defaultBudgetBytes() const override {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for its free memory");
    // The rest is for the display, the driver and other programs.
    return static_cast<Index>(free_bytes / 5 * 4);
  }

  Index pieceVoxels() const override { return Index{1} << 29; }

  Index pitchFor(Index row_bytes) const override { return roundUp(row_bytes, pitch_step_bytes_); }

  std::unique_ptr<Slab> allocate(Index row_bytes, Index rows) override {
    return std::make_unique<PitchedSlab>(pitchFor(row_bytes), rows);
  }

  void upload(const Block& block, const PlaneVisitor& fill) override { transfer_.upload(block, fill); }
  void download(const Block& block, const PlaneVisitor& read) override { transfer_.download(block, read); }

  void run(const Kernel& kernel, const Launch& launch) override {
    Kernels::visit(kernel, [&](const auto& description) { start(description, launch); });
  }

  void finish() override { queue_.stream().wait(); }

  std::unique_ptr<Presenter> makePresenter() override { return gpu::makePresenter(); }

 private:
  template <class Description>
  void start(const Description& kernel, const Launch& launch) {
    dispatch(queue_, kernel, launch);
  }
  void start(const HostLoop& loop, const Launch& /*launch*/) { threads_.forEach(loop.count, loop.body); }

  std::string card_name_;
  Queue queue_;
  ThreadPool threads_{std::min(availableCores(), kMostHostThreads)};
  Transfer transfer_;
  /// The driver pads rows to a multiple of this, which one small allocation shows.
  Index pitch_step_bytes_;
};

}  // namespace

std::shared_ptr<Backend> makeBackend(int card) {
  try {
    return std::make_shared<CudaBackend>(openCard(card));
  } catch (const OutOfMemory& error) {
    throw DeviceError(error.what());
  }
}

}  // namespace lamina::gpu
