#pragma once

#include <hdf5.h>

#include "io/worker/serve.h"

namespace lamina::io::hdf5 {

/// What the library reads: the served file, whose bytes come from Lamina, and the parts of its virtual
/// datasets, which are read from the disk.
struct DriverFiles {
  ServedFile& served;
  /// How many the library has open.
  Index open = 0;
};

/// Has the library read `files`, which must outlive what it opens. They pass through a Downgrader if the
/// library is older than 2.0.
void useDriver(hid_t file_access, DriverFiles& files);

}  // namespace lamina::io::hdf5
