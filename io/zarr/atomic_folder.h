#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace lamina::io::zarr {

/// As AtomicFile, for a Zarr folder.
class AtomicFolder {
 public:
  /// With `overwrite` it replaces a Zarr folder or an empty one, but never a folder of other things.
  AtomicFolder(const std::filesystem::path& path, bool overwrite);
  AtomicFolder(const AtomicFolder&) = delete;
  AtomicFolder& operator=(const AtomicFolder&) = delete;
  ~AtomicFolder();

  /// Writes a whole file, and the folders on the way to it. Several threads may call this at once.
  void write(const std::string& name, std::span<const std::byte> bytes) const;
  void commit();

 private:
  /// Returns whether there is something to replace.
  bool checkReplaceable() const;

  std::filesystem::path path_;
  bool overwrite_;
  bool replaces_;
  /// `path_` with a link followed.
  std::filesystem::path target_;
  /// After commit() it holds the old folder, if there was one.
  std::filesystem::path temporary_;
};

}  // namespace lamina::io::zarr
