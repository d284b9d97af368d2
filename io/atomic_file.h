#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "io/system.h"

namespace lamina::io {

/// A file that appears whole or not at all. It is written under a hidden name in the same folder, gets its
/// own name in commit(), and is removed if it is destroyed before that. Whoever has the old file open goes on
/// reading the old file. Every failure is an Error that names the file and the cause.
class AtomicFile {
 public:
  /// A file that exists is an Error unless `overwrite` is set.
  AtomicFile(std::filesystem::path path, bool overwrite);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  /// The name that the file will have.
  const std::filesystem::path& path() const { return path_; }
  /// The end of what has been written.
  Index size() const { return size_bytes_; }

  void append(std::span<const std::byte> bytes) { writeAt(size_bytes_, bytes); }
  void append(std::string_view text) { append(std::as_bytes(std::span(text))); }
  void writeAt(Index offset, std::span<const std::byte> bytes);

  /// Ends the writing, so that any number of files can wait to be committed together.
  void close();
  void commit();

 private:
  std::filesystem::path path_;
  /// `path_` with a link followed, so that the link stays one.
  std::filesystem::path target_;
  /// Empty once committed.
  std::filesystem::path temporary_;
  bool overwrite_;
  std::optional<system::Handle> handle_;
  Index size_bytes_ = 0;
};

/// Throws the Error with which AtomicFile would refuse `path`, so that work need not be done in vain.
void checkWritable(const std::filesystem::path& path, bool overwrite);

/// Writes all of a small file through an AtomicFile.
void writeTextFile(const std::filesystem::path& path, std::string_view text, bool overwrite);

}  // namespace lamina::io
