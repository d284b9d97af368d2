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

/// For content that breaks the format's rules: damagedError(path, "its header has no width").
template <class... Parts>
Error damagedError(const std::filesystem::path& path, const Parts&... parts) {
  return fileError(path, "is damaged: ", parts..., ". Try another copy of it.");
}

inline Error changedError(const std::filesystem::path& path) {
  return fileError(path, "has changed since it was opened. Open it again.");
}

}  // namespace lamina::io
