#pragma once

#include <string>
#include <string_view>
#include <vector>

// Small zip archives, in memory. Both throw Error, with the cause alone.
namespace lamina::regions {

struct ZipEntry {
  /// In UTF-8.
  std::string name{};
  std::string bytes{};
};

/// The entries whose names end with `suffix` in any letter case, in the archive's order.
std::vector<ZipEntry> unzip(std::string_view archive, std::string_view suffix);
/// There is at least one entry, and their names differ.
std::string zipped(const std::vector<ZipEntry>& entries);

}  // namespace lamina::regions
