#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>

#include "core/box.h"

// All that io/ asks of the operating system beyond the standard library. Failures are std::system_error.
namespace lamina::io::system {

struct FileStatus {
  Index size_bytes = 0;
  std::int64_t modified_ns = 0;
  /// Tells a file from another that has taken its name.
  std::uint64_t serial = 0;
  bool regular = false;
  /// No folder lists it any more.
  bool unlinked = false;

  bool operator==(const FileStatus&) const = default;
};

/// An open file with no position of its own, so threads can share it.
class Handle {
 public:
  /// A scratch file is new too, and is its owner's alone.
  enum class Mode : std::uint8_t { Read, CreateNew, Scratch };

  Handle(const std::filesystem::path& path, Mode mode);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle();

  FileStatus status() const;
  /// Returns the count of bytes read, which is short only where the file ends.
  Index readAt(Index offset, std::span<std::byte> into) const;
  void writeAt(Index offset, std::span<const std::byte> bytes) const;
  /// Returns when what was written is on the disk.
  void flush() const;
  /// Some file systems report a failed write only here.
  void close();

 private:
  int descriptor_;
};

std::filesystem::path executablePath();

/// Loads a shared library for good, and returns the address of `symbol` in it. Throws std::runtime_error.
void* loadSymbol(const std::filesystem::path& library, const char* symbol);

}  // namespace lamina::io::system
