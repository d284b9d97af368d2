#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/byte_order.h"
#include "io/file_error.h"
#include "io/system.h"

namespace lamina::io {

/// A file as it was when it was opened. Sets of thousands of files keep these, not open Files.
struct FileStamp {
  std::filesystem::path path{};
  system::FileStatus status{};
};

/// A file that is open for reading, by any number of threads. It is never mapped into memory, where a file
/// that shrinks would crash the program. Every failure is an Error that names the file and the cause.
class File {
 public:
  static constexpr Index kHeadBytes = 4096;

  explicit File(const std::filesystem::path& path);
  /// Opens a file again. It is an Error if it has changed.
  explicit File(const FileStamp& stamp);

  const FileStamp& stamp() const { return stamp_; }
  const std::filesystem::path& path() const { return stamp_.path; }
  Index size() const { return stamp_.status.size_bytes; }
  /// The first kHeadBytes, or all of a shorter file: what formats are recognised by.
  std::string_view head() const { return head_; }

  /// Whether that many bytes at `offset` are all in the file. The arguments may be anything.
  bool holds(Index offset, Index bytes) const {
    return offset >= 0 && bytes >= 0 && offset <= size() && bytes <= size() - offset;
  }

  /// It is an Error if the file does not hold all that is asked for.
  void read(Index offset, std::span<std::byte> into) const;
  /// For headers and metadata: `bytes` is checked against the file and kMaxMetadataBytes before memory is
  /// taken.
  std::string readBlock(Index offset, Index bytes) const;

  template <class T>
  T readNumber(Index offset, std::endian order) const {
    return loadNumber<T>(readBlock(offset, sizeof(T)).data(), order);
  }

  /// Throws if the file was deleted, cut or rewritten. Growing is fine, and so is being replaced by another
  /// file, which leaves this one whole. A source calls this once for each read.
  void checkUnchanged() const;

  template <class... Parts>
  Error error(const Parts&... parts) const {
    return fileError(path(), parts...);
  }

  template <class... Parts>
  Error damaged(const Parts&... parts) const {
    return damagedError(path(), parts...);
  }

 private:
  void checkHolds(Index offset, Index bytes) const;

  system::Handle handle_;
  FileStamp stamp_;
  std::string head_;
};

}  // namespace lamina::io
