#include "pipeline/batch/stamp.h"

#include <chrono>
#include <set>

#include "core/text.h"
#include "io/utf8_path.h"

namespace lamina::batch {
namespace {

/// FNV-1a.
std::uint64_t hashOf(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

/// Serial numbers are left out, since they differ between the machines that share a file system.
std::uint64_t hashOfFile(const std::filesystem::path& origin, const std::filesystem::path& file) {
  std::error_code failure;
  const std::uintmax_t size_bytes = file_size(file, failure);
  const std::filesystem::file_time_type changed = last_write_time(file, failure);
  const std::chrono::nanoseconds changed_ns =
      failure ? std::chrono::nanoseconds() : std::chrono::file_clock::to_sys(changed).time_since_epoch();
  return hashOf(digestOf(
      concat(size_bytes, " ", changed_ns.count(), " ", io::toUtf8(file.lexically_relative(origin)))));
}

}  // namespace

std::string digestOf(std::string_view text) {
  const std::uint64_t hash = hashOf(text);
  std::string digits;
  for (int shift = 60; shift >= 0; shift -= 4) digits += "0123456789abcdef"[hash >> shift & 15];
  return digits;
}

std::string stampOf(const std::filesystem::path& origin, const std::vector<std::filesystem::path>& parts) {
  // A sum needs no order, so the millions of chunks of a large Zarr folder need not be held and sorted.
  std::uint64_t sum = 0;
  std::set<std::filesystem::path> linked;
  for (const std::filesystem::path& part : std::set(parts.begin(), parts.end())) {
    std::error_code ignored;
    if (!is_directory(part, ignored)) {
      sum += hashOfFile(origin, part);
      continue;
    }
    constexpr auto kFollow = std::filesystem::directory_options::follow_directory_symlink;
    for (std::filesystem::recursive_directory_iterator entry(part, kFollow, ignored), end; entry != end;
         entry.increment(ignored)) {
      if (!entry->is_directory(ignored)) {
        sum += hashOfFile(origin, entry->path());
      } else if (entry->is_symlink(ignored) && !linked.insert(canonical(entry->path(), ignored)).second) {
        entry.disable_recursion_pending();
      }
    }
  }
  return digestOf(concat(sum));
}

}  // namespace lamina::batch
