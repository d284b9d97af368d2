#pragma once

#include "io/dataset.h"

namespace lamina::io {

/// Applies the user's axes and spacing to every series. Throws UsageError if they make no sense, or if the
/// axes fit no series. A series that they do not fit stays as it is, with a warning.
void applyCorrections(Dataset& dataset, const OpenOptions& options);

}  // namespace lamina::io
