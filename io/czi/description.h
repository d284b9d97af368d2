#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/stack_info.h"

namespace lamina::io::czi {

/// What Lamina takes from a file's XML.
struct Description {
  Calibration calibration{};
  std::vector<Channel> channels{};
  std::map<Index, std::string> scene_names{};
  /// Of all series together. A colour plane counts once.
  Index planes = 0;
};

/// Nothing if `xml` is not XML.
std::optional<Description> parseDescription(std::string_view xml);

}  // namespace lamina::io::czi
