#pragma once

#include <atomic>
#include <functional>
#include <limits>
#include <memory>

#include "ops/backend.h"
#include "ops/presenter.h"

namespace lamina::testing {

/// Passes everything on to another back end. It keeps its own account of memory, and fails when it is told
/// to.
class WatchedBackend : public Backend {
 public:
  enum class Call : std::uint8_t { Allocate, Upload, Download, Run, Finish };

  explicit WatchedBackend(std::shared_ptr<Backend> inner) : inner_(std::move(inner)) {}

  /// Told of each call before it is made. It may throw.
  std::function<void(Call)> before = [](Call) {};
  /// What the device really has, whatever the budget says.
  Index capacity_bytes = std::numeric_limits<Index>::max();
  Index piece_voxels = std::numeric_limits<Index>::max();

  Index liveBytes() const { return *live_bytes_; }
  Index peakBytes() const { return peak_bytes_; }

  std::string name() const override { return "watched"; }
  std::string description() const override { return inner_->description(); }
  Index defaultBudgetBytes() const override { return inner_->defaultBudgetBytes(); }
  Index pieceVoxels() const override { return std::min(piece_voxels, inner_->pieceVoxels()); }
  Index pitchFor(Index row_bytes) const override { return inner_->pitchFor(row_bytes); }

  std::unique_ptr<Slab> allocate(Index row_bytes, Index rows) override {
    before(Call::Allocate);
    const Index bytes = pitchFor(row_bytes) * rows;
    if (bytes > capacity_bytes - liveBytes()) throw OutOfMemory("The device is full.");
    auto slab = std::make_unique<CountedSlab>(inner_->allocate(row_bytes, rows), bytes, live_bytes_);
    peak_bytes_ = std::max(peak_bytes_, liveBytes());
    return slab;
  }
  void upload(const Block& block, const PlaneVisitor& fill) override {
    before(Call::Upload);
    inner_->upload(block, fill);
  }
  void download(const Block& block, const PlaneVisitor& read) override {
    before(Call::Download);
    inner_->download(block, read);
  }
  void run(const Kernel& kernel, const Launch& launch) override {
    before(Call::Run);
    inner_->run(kernel, launch);
  }
  void finish() override {
    before(Call::Finish);
    inner_->finish();
  }
  std::unique_ptr<Presenter> makePresenter() override { return inner_->makePresenter(); }

 private:
  using Count = std::shared_ptr<std::atomic<Index>>;

  class CountedSlab : public Slab {
   public:
    CountedSlab(std::unique_ptr<Slab> slab, Index bytes, Count count)
        : slab_(std::move(slab)), bytes_(bytes), count_(std::move(count)) {
      *count_ += bytes_;
    }
    ~CountedSlab() override { *count_ -= bytes_; }

    std::byte* data() const override { return slab_->data(); }
    Index pitchBytes() const override { return slab_->pitchBytes(); }

   private:
    std::unique_ptr<Slab> slab_;
    Index bytes_;
    Count count_;
  };

  std::shared_ptr<Backend> inner_;
  Count live_bytes_ = std::make_shared<std::atomic<Index>>(0);
  Index peak_bytes_ = 0;
};

}  // namespace lamina::testing
