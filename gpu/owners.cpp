#include "gpu/owners.h"

#include "gpu/check.h"

namespace lamina::gpu {

Stream::Stream(Priority priority) {
  int normal = 0;
  int urgent = 0;
  check(cudaDeviceGetStreamPriorityRange(&normal, &urgent), "making a stream");
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking,
                                     priority == Priority::Urgent ? urgent : normal),
        "making a stream");
  handle_.reset(stream);
}

void Stream::wait() const {
  check(cudaStreamSynchronize(get()), "computing");
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "making an event");
  handle_.reset(event);
}

void Event::record(const Stream& stream) {
  check(cudaEventRecord(handle_.get(), stream.get()), "recording an event");
}

bool Event::passed() const {
  const cudaError_t status = cudaEventQuery(handle_.get());
  if (status != cudaErrorNotReady) check(status, "computing");
  return status == cudaSuccess;
}

void Event::wait() const {
  check(cudaEventSynchronize(handle_.get()), "computing");
}

std::byte* PinnedBuffer::reserve(Index bytes) {
  if (bytes > bytes_) {
    // Results whose number creeps up would otherwise pin memory anew each time.
    bytes = std::max(bytes, bytes_ + bytes_ / 2);
    *this = {};
    void* memory = nullptr;
    check(cudaMallocHost(&memory, bytes), "pinning host memory");
    memory_.reset(memory);
    bytes_ = bytes;
  }
  return data();
}

std::byte* DeviceBuffer::reserve(Index bytes) {
  if (bytes > bytes_) {
    // Growing waits for the device, so it happens in few steps.
    const auto rounded = static_cast<Index>(std::bit_ceil(std::max<std::size_t>(bytes, 16384)));
    *this = {};
    void* memory = nullptr;
    check(cudaMalloc(&memory, rounded), "allocating a table");
    memory_.reset(memory);
    bytes_ = rounded;
  }
  return static_cast<std::byte*>(memory_.get());
}

PitchedSlab::PitchedSlab(Index row_bytes, Index rows) {
  void* memory = nullptr;
  std::size_t pitch_bytes = 0;
  check(cudaMallocPitch(&memory, &pitch_bytes, row_bytes, rows), "allocating slices");
  memory_.reset(memory);
  pitch_bytes_ = static_cast<Index>(pitch_bytes);
}

}  // namespace lamina::gpu
