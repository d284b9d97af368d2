#pragma once

#include <hdf5.h>

#include <memory>
#include <utility>
#include <vector>

#include "io/file.h"
#include "io/key_values.h"

namespace lamina::io {
class Opening;
}

namespace lamina::io::hdf5 {

/// Owns any of the library's handles. It may be a failed one.
class Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Id& operator=(Id&&) = delete;
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// An open HDF5 file. The library lets one thread in at a time.
class Archive {
 public:
  /// Reports a file that is truncated.
  Archive(std::shared_ptr<const File> file, Opening& opening);

  const std::shared_ptr<const File>& file() const { return file_; }

  struct Listing {
    /// Paths from "/".
    std::vector<std::string> datasets{};
    /// What cannot be opened, and links to other files, each with the reason.
    std::vector<std::string> left_out{};
  };
  Listing list() const;
  /// Throws Error.
  Id openDataset(const std::string& path) const;
  /// Of a group or a dataset, if it exists. Each is text, with spaces between the elements of an array.
  KeyValues attributes(const std::string& path) const;

  /// An Error with the library's reason for its last failure on this thread.
  Error failure(std::string_view what) const;

 private:
  std::shared_ptr<const File> file_;
  Id id_;
};

}  // namespace lamina::io::hdf5
