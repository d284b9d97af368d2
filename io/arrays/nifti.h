#pragma once

#include "io/formats.h"

namespace lamina::io {

/// NIfTI-1, NIfTI-2 and Analyze 7.5: one file, or either file of a .hdr and .img pair, gzipped or not.
std::optional<Dataset> openNifti(const std::shared_ptr<const File>& file, Opening& opening);

/// NIfTI-1, or NIfTI-2 if an axis is too long for that. A name that ends in .gz asks for gzip.
void saveNifti(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
               const SaveOptions& options);

}  // namespace lamina::io
