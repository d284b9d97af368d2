#pragma once

#include <filesystem>
#include <functional>

// What files and folders that appear whole or not at all have in common.
namespace lamina::io {

/// Calls `action`, and turns its std::system_error into an Error that says that `path` cannot be written.
void explainWriteFailure(const std::filesystem::path& path, const std::function<void()>& action);

/// A new, hidden name in the folder of `target`.
std::filesystem::path temporaryBeside(const std::filesystem::path& target);

namespace system {
/// Gives each of two files or folders the other's name, in one step. Returns false where that cannot be done.
bool exchange(const std::filesystem::path& one, const std::filesystem::path& other);
}  // namespace system

}  // namespace lamina::io
