#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "ops/block.h"

// Move-only owners of CUDA's resources. Constructors throw OutOfMemory or DeviceError. Freeing memory waits
// for the work that may use it.
namespace lamina::gpu {

/// A unique_ptr that ends in the CUDA call `kRelease`. That fails only once the device is lost, which the
/// next checked call reports.
template <class T, auto kRelease>
struct Releaser {
  void operator()(T* handle) const { kRelease(handle); }
};
template <class T, auto kRelease>
using Handle = std::unique_ptr<T, Releaser<T, kRelease>>;

/// It does not synchronise with the default stream.
class Stream {
 public:
  enum class Priority : std::uint8_t { Normal, Urgent };
  explicit Stream(Priority priority = Priority::Normal);

  cudaStream_t get() const { return handle_.get(); }
  void wait() const;

 private:
  Handle<CUstream_st, cudaStreamDestroy> handle_;
};

/// A point in a stream. One that was never recorded has passed.
class Event {
 public:
  Event();

  void record(const Stream& stream);
  bool passed() const;
  void wait() const;

 private:
  Handle<CUevent_st, cudaEventDestroy> handle_;
};

/// Host memory that the card copies to and from at full speed, while the host goes on.
class PinnedBuffer {
 public:
  /// Makes room for `bytes`, and gives the buffer. If it has to grow, the contents are lost.
  std::byte* reserve(Index bytes);
  std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  Index bytes() const { return bytes_; }

 private:
  Handle<void, cudaFreeHost> memory_;
  Index bytes_ = 0;
};

/// Device memory without rows, for tables and small results.
class DeviceBuffer {
 public:
  /// As PinnedBuffer::reserve.
  std::byte* reserve(Index bytes);

 private:
  Handle<void, cudaFree> memory_;
  Index bytes_ = 0;
};

/// Rows in device memory, each beginning where the driver finds best.
class PitchedSlab : public Slab {
 public:
  PitchedSlab(Index row_bytes, Index rows);

  std::byte* data() const override { return static_cast<std::byte*>(memory_.get()); }
  Index pitchBytes() const override { return pitch_bytes_; }

 private:
  Handle<void, cudaFree> memory_;
  Index pitch_bytes_ = 0;
};

}  // namespace lamina::gpu
