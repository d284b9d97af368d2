#pragma once

#include <vector>

#include "gpu/check.h"
#include "gpu/owners.h"

namespace lamina::gpu {

/// An entry of a table whose planes differ in size. A stack's table needs only the pointers.
struct RaggedEntry {
  std::byte* data = nullptr;
  Index pitch_bytes = 0;
  Index height = 0;
  Index width = 0;

  template <class T>
  LAMINA_HD T* row(Index y) const {
    return reinterpret_cast<T*>(data + y * pitch_bytes);
  }
};

/// Owns a table in device memory: of slice pointers, of ragged entries, of weights. A table is built on the
/// host and sent whole, so the host never follows a device pointer.
class DeviceTable {
 public:
  /// Gives the device's copy of `entries`, for work that is queued on `stream` between now and the next call.
  /// `entries` may go away at once, since CUDA stages pageable memory before it returns.
  template <class Entry>
  const Entry* send(const std::vector<Entry>& entries, const Stream& stream) {
    static_assert(std::is_trivially_copyable_v<Entry>);
    const Index bytes = std::ssize(entries) * sizeof(Entry);
    std::byte* copy = buffer_.reserve(bytes);
    if (bytes > 0) {
      check(cudaMemcpyAsync(copy, entries.data(), bytes, cudaMemcpyHostToDevice, stream.get()),
            "sending a table");
    }
    return reinterpret_cast<const Entry*>(copy);
  }

 private:
  DeviceBuffer buffer_;
};

}  // namespace lamina::gpu
