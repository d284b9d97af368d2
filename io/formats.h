#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "io/dataset.h"
#include "io/save.h"

// To add a format, write its reader or writer and give it a line in formats.cpp.
namespace lamina::io {

class File;
class Opening;

/// A reader returns nothing for what is not in its format, and throws Error for what is but is broken. It
/// fills in the dataset's format, series, metadata and recipe; open() does the rest.
struct Reader {
  /// For file dialogs, with spaces between them. They play no part in finding the format.
  std::string_view patterns{};
  /// Decides by File::head().
  std::optional<Dataset> (*open_file)(const std::shared_ptr<const File>& file, Opening& opening) = nullptr;
  /// For a format that spreads over files. `paths` is one folder, or a selection of several files.
  std::optional<Dataset> (*open_set)(const std::vector<std::filesystem::path>& paths,
                                     Opening& opening) = nullptr;
};

struct Writer {
  std::string_view name{};
  /// With spaces between them, the usual one first. The longest suffix that fits a name wins.
  std::string_view suffixes{};
  /// As io::save.
  void (*save)(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
               const SaveOptions& options) = nullptr;
};

/// In the order in which they are tried.
std::span<const Reader> readers();
std::span<const Writer> writers();

/// What the first reader that knows the file makes of it.
std::optional<Dataset> openByContent(const std::shared_ptr<const File>& file, Opening& opening);

}  // namespace lamina::io
