#pragma once

#include <hdf5.h>

#include "io/worker/serve.h"

namespace lamina::io::hdf5 {

/// Has the library take the bytes of `file` from Lamina. The parts of a virtual dataset are read from the
/// disk. Both pass through a Downgrader if the library is older than 2.0.
void useServedFile(hid_t file_access, ServedFile& file);

}  // namespace lamina::io::hdf5
