#pragma once

#include "io/hdf5/archive.h"

// The files that a virtual or an external dataset is made of. The library fills in for what it cannot get
// from them, and says nothing.
namespace lamina::io::hdf5 {

/// Reports the parts of the dataset at `path` that are missing or not whole, and returns the others' files.
std::vector<FileStamp> checkParts(const Archive& archive, const std::string& path,
                                  const std::vector<Part>& parts, Opening& opening);

/// Throws Error if one of those files has since been cut or deleted.
void checkPartsUnchanged(const std::vector<FileStamp>& files);

}  // namespace lamina::io::hdf5
