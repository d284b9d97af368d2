#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "core/plane_view.h"
#include "core/stack_info.h"

namespace lamina::io {

/// Shows `visit` every slice of one volume, in order of z, on the calling thread. A writer asks for each
/// volume once, from the first, with either c or t changing faster.
using VolumeFeed = std::function<void(Index t, Index c, const PlaneVisitor& visit)>;

struct SaveOptions {
  /// Otherwise a file that exists is an Error.
  bool overwrite = false;
  /// Lossless, where the format offers it.
  bool compress = false;
  /// The recipe that made the stack, as JSON. It is kept where the format has room.
  std::string recipe{};
};

/// Saves a stack in the format that the name of `path` asks for. What can be refused is refused before `feed`
/// is called: UsageError for a name of no known format, Error for the rest. Whatever is thrown, also by
/// `feed`, an old file stays whole and no part of a new one is left.
void save(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
          const SaveOptions& options = {});

struct WritableFormat {
  /// Such as "ImageJ TIFF".
  std::string name{};
  /// Such as ".tif".
  std::string suffix{};
};

/// The default comes first.
std::vector<WritableFormat> writableFormats();

}  // namespace lamina::io
