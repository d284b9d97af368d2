#pragma once

#include <nlohmann/json_fwd.hpp>

#include "core/stack_info.h"
#include "io/file.h"
#include "io/key_values.h"

namespace lamina::io::zarr {

/// One of OME-Zarr's "multiscales".
struct Image {
  /// Of its finest level, from the group.
  std::string path{};
  /// Of the others, in order.
  std::vector<std::string> coarser_paths{};
  std::string letters{};
  std::vector<double> scale{};
  std::vector<std::string> units{};
  std::vector<Channel> channels{};
  bool labels = false;
  KeyValues notes{};
};

/// Those that the attributes of a group list. They come from `file`. Throws Error.
std::vector<Image> imagesOf(const File& file, const nlohmann::json& attributes);

}  // namespace lamina::io::zarr
