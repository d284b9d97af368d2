#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace lamina::batch {

/// `*` stands for any letters, and `?` for one.
bool matchesPattern(std::string_view name, std::string_view pattern);
bool hasWildcards(const std::filesystem::path& path);

/// What is in a folder and is not hidden, in natural order. Throws Error.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

/// The paths below `folder` that fit `pattern`, in which a part `**` stands for any depth of folders. That
/// follows no link, and enters no Zarr folder and no batch's output.
std::vector<std::filesystem::path> expandPattern(const std::filesystem::path& folder,
                                                 const std::filesystem::path& pattern);

}  // namespace lamina::batch
