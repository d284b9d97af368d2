#pragma once

#include <cstdint>
#include <filesystem>

namespace lamina::io {

/// A lock between processes, or between two of these in one. It ends with this object or its process.
class FileLock {
 public:
  enum class Kind : std::uint8_t { Shared, Exclusive };

  FileLock() = default;
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock();

  /// Makes the file if there is none. Returns false if another holds it, and true on a file system that has
  /// no locks. Throws std::system_error.
  bool tryLock(const std::filesystem::path& path, Kind kind);

 private:
  int descriptor_ = -1;
};

}  // namespace lamina::io
