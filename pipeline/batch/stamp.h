#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace lamina::batch {

/// 16 hexadecimal digits, the same on every machine and in every version.
std::string digestOf(std::string_view text);

/// A digest of the names, sizes and times of change of `parts`, and of all within those that are folders.
/// Names count from `origin`, so files that are moved together keep their stamp.
std::string stampOf(const std::filesystem::path& origin, const std::vector<std::filesystem::path>& parts);
/// Of one file or folder, whatever its own name.
inline std::string stampOf(const std::filesystem::path& path) {
  return stampOf(path, {path});
}

}  // namespace lamina::batch
