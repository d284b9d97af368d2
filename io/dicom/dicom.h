#pragma once

#include "io/formats.h"

namespace lamina::io {

/// One DICOM file with one frame or many, or a DICOMDIR, which stands for its folder.
std::optional<Dataset> openDicom(const std::shared_ptr<const File>& file, Opening& opening);
/// The same, only for a file that has DICOM's signature.
std::optional<Dataset> openMarkedDicom(const std::shared_ptr<const File>& file, Opening& opening);
/// A folder or a selection of DICOM files, sorted into series and ordered by position.
std::optional<Dataset> openDicomSet(const std::vector<std::filesystem::path>& paths, Opening& opening);

}  // namespace lamina::io
