#include "pipeline/batch/patterns.h"

#include <algorithm>
#include <span>

#include "io/file_error.h"
#include "io/sequence/names.h"
#include "io/zarr/metadata.h"
#include "pipeline/batch/store.h"

namespace lamina::batch {
namespace {

/// The bytes of the letter of UTF-8 that `text` begins with.
std::size_t letterBytes(std::string_view text) {
  std::size_t bytes = 1;
  while (bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) ++bytes;
  return bytes;
}

void expandParts(const std::filesystem::path& at, std::span<const std::string> parts,
                 std::vector<std::filesystem::path>& found) {
  std::error_code ignored;
  if (parts.empty()) {
    if (exists(at, ignored)) found.push_back(at);
    return;
  }
  if (!is_directory(at, ignored)) return;
  const std::string& part = parts.front();
  if (!hasWildcards(io::pathFromUtf8(part)))
    return expandParts(part.empty() ? at : at / io::pathFromUtf8(part), parts.subspan(1), found);
  if (part == "**") expandParts(at, parts.subspan(1), found);
  for (const std::filesystem::path& entry : entriesOf(at)) {
    if (part != "**") {
      if (matchesPattern(io::toUtf8(entry.filename()), part)) expandParts(entry, parts.subspan(1), found);
    } else if (!is_symlink(entry, ignored) && !io::zarr::isNode(entry) && !Store(entry).exists()) {
      expandParts(entry, parts, found);
    }
  }
}

}  // namespace

bool matchesPattern(std::string_view name, std::string_view pattern) {
  // After a mismatch the last star takes one more letter. Earlier stars never need to.
  std::size_t at = 0;
  std::size_t next = 0;
  std::size_t star = std::string_view::npos;
  std::size_t star_end = 0;
  while (at < name.size()) {
    if (next < pattern.size() && pattern[next] == '*') {
      star = next++;
      star_end = at;
    } else if (next < pattern.size() && (pattern[next] == '?' || pattern[next] == name[at])) {
      at += pattern[next++] == '?' ? letterBytes(name.substr(at)) : 1;
    } else if (star == std::string_view::npos) {
      return false;
    } else {
      next = star + 1;
      at = star_end += letterBytes(name.substr(star_end));
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

bool hasWildcards(const std::filesystem::path& path) {
  return io::toUtf8(path).find_first_of("*?") != std::string::npos;
}

std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure)) {
    std::string name = io::toUtf8(entry->path().filename());
    if (!name.starts_with('.')) names.push_back(std::move(name));
  }
  if (failure)
    throw io::fileError(folder, "cannot be listed (", failure.message(), "). Check its permissions.");
  std::ranges::sort(names, io::sequence::naturallyBefore);
  std::vector<std::filesystem::path> entries;
  entries.reserve(names.size());
  for (const std::string& name : names) entries.push_back(folder / io::pathFromUtf8(name));
  return entries;
}

std::vector<std::filesystem::path> expandPattern(const std::filesystem::path& folder,
                                                 const std::filesystem::path& pattern) {
  std::vector<std::string> parts;
  for (const std::filesystem::path& part : pattern) parts.push_back(io::toUtf8(part));
  std::vector<std::filesystem::path> found;
  expandParts(folder, parts, found);
  return found;
}

}  // namespace lamina::batch
