#pragma once

#include <memory>
#include <optional>

#include "io/formats.h"

namespace lamina::io::tiff {

std::optional<Dataset> openTiff(const std::shared_ptr<const File>& file, Opening& opening);
/// The XML file that describes a set of OME-TIFF files.
std::optional<Dataset> openOmeCompanion(const std::shared_ptr<const File>& file, Opening& opening);

/// An ImageJ hyperstack for the types that ImageJ has, and OME-TIFF for the others.
void saveTiff(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
              const SaveOptions& options);
void saveOmeTiff(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
                 const SaveOptions& options);

}  // namespace lamina::io::tiff
