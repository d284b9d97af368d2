#pragma once

#include <filesystem>

#include "core/error.h"
#include "core/text.h"
#include "io/utf8_path.h"

namespace lamina::io {

/// "PATH: cause". The parts are strings and numbers, and end with a full stop.
template <class... Parts>
std::string aboutFile(const std::filesystem::path& path, const Parts&... parts) {
  return concat(toUtf8(path), ": ", parts...);
}

template <class... Parts>
Error fileError(const std::filesystem::path& path, const Parts&... parts) {
  return Error(aboutFile(path, parts...));
}

}  // namespace lamina::io
