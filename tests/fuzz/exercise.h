#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lamina::testing {

/// Opens `path` as a user would, reads its planes up to a few MiB, and returns the shapes and the voxels that
/// were read, or the regions of an ImageJ file. Whatever is in the file, nothing but Error may be thrown.
std::string exercise(const std::filesystem::path& path, bool allow_partial);

std::string contentOf(const std::filesystem::path& path);
void replaceContent(const std::filesystem::path& path, std::string_view content);

}  // namespace lamina::testing
