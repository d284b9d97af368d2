#pragma once

#include <cstddef>
#include <filesystem>
#include <new>
#include <optional>

#include "core/box.h"

namespace lamina::cpu {

/// Also the size of the widest vector.
inline constexpr Index kCacheLineBytes = 64;

/// Undefined bytes that begin at a cache line.
class HostBuffer {
 public:
  /// Throws OutOfMemory.
  explicit HostBuffer(Index bytes);
  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;
  ~HostBuffer() { ::operator delete(data_, alignment_); }

  template <class T = std::byte>
  T* data() const {
    return static_cast<T*>(data_);
  }

  /// Gives the pages of a large buffer back to the system, which leaves its bytes undefined again.
  void discard();

 private:
  Index bytes_;
  std::align_val_t alignment_;
  void* data_;
};

/// The least memory limit of this process's control groups and their parents, as a container or a cluster's
/// scheduler sets it. `root` is the folder that holds proc and sys.
std::optional<Index> controlGroupLimitBytes(const std::filesystem::path& root = "/");

/// The machine's memory, or the part of it that this process may use.
Index usableMemoryBytes();

}  // namespace lamina::cpu
