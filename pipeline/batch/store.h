#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "core/box.h"
#include "io/file_lock.h"

namespace lamina::batch {

/// An output folder, with the hidden folder in which batches remember what they did. A `name` is the path of
/// a file or a Zarr folder within it. Failures are Errors that name the file.
class Store {
 public:
  explicit Store(std::filesystem::path folder);

  /// The hidden folder. Others may keep files in it, under names of their own.
  const std::filesystem::path& hidden() const { return hidden_; }
  bool exists() const;
  void create() const;
  /// Whether noteInputs() was ever called for the folder.
  bool holdsInputs() const;
  void noteInputs() const;

  std::filesystem::path pathOf(std::string_view name) const;
  std::filesystem::path recordOf(std::string_view stem) const;
  std::filesystem::path scratchOf(std::string_view purpose) const;
  Index countRecords() const;

  /// Whether a batch ever wrote it.
  bool wrote(std::string_view name) const;
  /// Whether it exists, and is not as a batch left it.
  bool isForeign(std::string_view name) const;
  /// Moves what was made in a Scratch into place. It is noted first, so that no kill leaves it foreign.
  /// `before_move` is told its stamp.
  void publish(const std::filesystem::path& made, std::string_view name, bool overwrite,
               const std::function<void(const std::string&)>& before_move = {}) const;
  /// Removes a file unless it is foreign.
  void withdraw(std::string_view name) const;
  /// Removes what killed runs left unfinished. Nothing else may be running.
  void sweep() const;

 private:
  std::filesystem::path noteOf(std::string_view name) const;

  std::filesystem::path folder_;
  std::filesystem::path hidden_;
};

/// An empty folder for unfinished files, on the store's file system. It takes the place of any that a killed
/// run left for the same `purpose`, and is removed with this.
class Scratch {
 public:
  Scratch(const Store& store, std::string_view purpose);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

/// Keeps two batches out of one folder. The tasks of one batch share it. It ends with its process, however
/// that ends. Throws Error if another holds it.
class FolderLock {
 public:
  FolderLock(const Store& store, io::FileLock::Kind kind);

 private:
  io::FileLock lock_;
};

}  // namespace lamina::batch
