#pragma once

#include "core/calibration.h"
#include "io/tiff/directory.h"

namespace lamina::io::tiff {

/// What the resolution tags say, unless that is only the default of a screen or a printer.
Calibration readResolution(const Directory& directory);

}  // namespace lamina::io::tiff
