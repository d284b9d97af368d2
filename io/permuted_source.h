#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "io/source.h"

namespace lamina::io {

/// The stack with other names for its axes, Y and X among them. `order` is that of its planes
/// (plane_order.h), and `names` has a letter for each of its axes, slowest first. Null if they do not fit.
std::shared_ptr<const Source> permute(const std::filesystem::path& path, std::shared_ptr<const Source> stored,
                                      const std::string& order, const std::string& names);

}  // namespace lamina::io
