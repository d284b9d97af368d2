#include "gpu/transfer.h"

#include <algorithm>
#include <optional>

#include "gpu/check.h"

namespace lamina::gpu {
namespace {

/// Small slices travel together, up to this much.
constexpr Index kBatchBytes = Index{2} << 20;
constexpr Index kMostPinnedBytes = Index{256} << 20;

Index sliceBytes(const Block& block) {
  return block.box.slice(0).voxels() * sampleBytes(block.type);
}

PlaneView stagedPlane(const Block& batch, const PinnedBuffer& buffer, Index z) {
  const auto [depth, height, width] = batch.box.size();
  return {buffer.data() + (z - batch.box.z.begin) * sliceBytes(batch), width * sampleBytes(batch.type),
          height, width, batch.type};
}

Block batchOf(const Block& block, Index first, Index slices) {
  return block.withZ(Range{first, first + slices}.within(block.box.z));
}

}  // namespace

/// The use of a stage that is large enough for a batch, and whose last copy has ended.
class Transfer::Loan {
 public:
  Loan(Transfer& owner, const Block& batch, cudaMemcpyKind direction) : stage_(nullptr, Return{&owner}) {
    const Index bytes = std::max(kBatchBytes, sliceBytes(batch) * batch.box.z.size());
    const Index most = std::clamp<Index>(kMostPinnedBytes / bytes, 2, owner.threads_.size() + 2);
    std::unique_lock lock(owner.mutex_);
    // A download takes its second stage while it holds the first, so two that waited could wait for ever.
    if (direction == cudaMemcpyHostToDevice) owner.returned_.wait(lock, [&] { return owner.lent_ < most; });
    auto& stages = owner.free_stages_;
    // Only large enough stages take turns, or a few large slices would grow all that small ones have made.
    const auto fits = [&](const auto& stage) { return stage->buffer.bytes() >= bytes; };
    auto chosen = std::ranges::find_if(stages, fits);
    if (chosen == stages.end() ||
        (owner.lent_ + std::ranges::count_if(stages, fits) < most && !(*chosen)->copied.passed())) {
      chosen = std::ranges::find_if_not(stages, fits);
      if (chosen == stages.end()) chosen = stages.insert(chosen, std::make_unique<Stage>());
    }
    stage_.reset(chosen->release());
    stages.erase(chosen);
    ++owner.lent_;
    lock.unlock();
    stage_->copied.wait();
    stage_->buffer.reserve(bytes);
  }

  Stage& stage() const { return *stage_; }

 private:
  struct Return {
    Transfer* owner;
    void operator()(Stage* stage) const {
      const std::lock_guard lock(owner->mutex_);
      owner->free_stages_.emplace_back(stage);
      --owner->lent_;
      owner->returned_.notify_all();
    }
  };

  std::unique_ptr<Stage, Return> stage_;
};

Transfer::Transfer(const Stream& stream, ThreadPool& threads) : stream_(stream), threads_(threads) {
  check(cudaGetDevice(&card_), "starting");
}

Transfer::~Transfer() = default;

void Transfer::copy(const Block& batch, Stage& stage, cudaMemcpyKind direction) {
  const Stream& stream = direction == cudaMemcpyHostToDevice ? stream_ : downloads_;
  const Index depth = batch.box.z.size();
  for (Index first = 0, last = 1; first < depth; first = last++) {
    const PlaneView host = stagedPlane(batch, stage.buffer, batch.box.z.begin + first);
    // Slices that follow each other in a slab are one tall image.
    while (last < depth && batch.leases[last] == batch.leases[first] &&
           batch.slices[last] == batch.slices[last - 1] + host.height * batch.pitch_bytes) {
      ++last;
    }
    std::byte* device = batch.slices[first];
    const Index rows = host.height * (last - first);
    check(direction == cudaMemcpyHostToDevice
              ? cudaMemcpy2DAsync(device, batch.pitch_bytes, host.data, host.pitch_bytes, host.rowBytes(),
                                  rows, direction, stream.get())
              : cudaMemcpy2DAsync(host.data, host.pitch_bytes, device, batch.pitch_bytes, host.rowBytes(),
                                  rows, direction, stream.get()),
          "copying slices");
  }
  stage.copied.record(stream);
}

void Transfer::upload(const Block& block, const PlaneVisitor& fill) {
  const Index depth = block.box.z.size();
  const Index slices = std::max<Index>(1, std::min(kBatchBytes / sliceBytes(block), depth / threads_.size()));
  threads_.forEach(divideUp(depth, slices), [&](Index number) {
    check(cudaSetDevice(card_), "copying slices");
    const Block batch = batchOf(block, block.box.z.begin + number * slices, slices);
    const Loan loan(*this, batch, cudaMemcpyHostToDevice);
    for (Index z = batch.box.z.begin; z < batch.box.z.end; ++z)
      fill(z, stagedPlane(batch, loan.stage().buffer, z));
    copy(batch, loan.stage(), cudaMemcpyHostToDevice);
  });
}

void Transfer::download(const Block& block, const PlaneVisitor& read) {
  check(cudaSetDevice(card_), "copying slices");
  Event computed;
  computed.record(stream_);
  computed.wait();
  const Index slices = std::max<Index>(1, kBatchBytes / sliceBytes(block));
  const auto start = [&](Index first) -> std::optional<Loan> {
    if (first >= block.box.z.end) return std::nullopt;
    const Block batch = batchOf(block, first, slices);
    Loan loan(*this, batch, cudaMemcpyDeviceToHost);
    copy(batch, loan.stage(), cudaMemcpyDeviceToHost);
    return loan;
  };

  std::optional<Loan> arriving = start(block.box.z.begin);
  for (Index first = block.box.z.begin; arriving; first += slices) {
    const Loan loan = std::move(*arriving);
    arriving = start(first + slices);
    loan.stage().copied.wait();
    const Block batch = batchOf(block, first, slices);
    for (Index z = batch.box.z.begin; z < batch.box.z.end; ++z)
      read(z, stagedPlane(batch, loan.stage().buffer, z));
  }
}

}  // namespace lamina::gpu
