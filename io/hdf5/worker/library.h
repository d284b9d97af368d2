#pragma once

#include <hdf5.h>

#include <string>
#include <utility>

#include "io/hdf5/worker/driver.h"

// The plumbing of the HDF5 library.
namespace lamina::io::hdf5 {

/// Owns any of the library's handles. It may be a failed one.
class Id {
 public:
  explicit Id(hid_t id = -1) : id_(id) {}
  Id(Id&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Id& operator=(Id&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

/// Keeps the library from printing its failures, and gives it LZF.
void prepareLibrary();

/// Why the library's last call has failed.
std::string lastReason();

struct LibraryFile {
  Id id{};
  bool truncated = false;
};
/// Throws Error.
LibraryFile openLibraryFile(DriverFiles& files);

/// With spaces between the elements of an array. Empty for what is neither text nor numbers.
std::string textOfAttribute(hid_t attribute);

/// The stored type if its bits mean what they do in memory, and otherwise the nearest that the host has.
Id memoryTypeOf(hid_t dataset);
/// NumPy's code, such as "<u2". Empty for what is no number.
std::string typeCodeOf(hid_t type);

}  // namespace lamina::io::hdf5
