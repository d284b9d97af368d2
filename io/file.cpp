#include "io/file.h"

#include <system_error>

#include "io/limits.h"

namespace lamina::io {
namespace {

template <class Action>
auto explainReadFailure(const std::filesystem::path& path, Action action) {
  try {
    return action();
  } catch (const std::system_error& failure) {
    if (failure.code() == std::errc::no_such_file_or_directory) {
      throw fileError(path, "does not exist. Check the name, and whether it was moved or deleted.");
    }
    throw fileError(
        path, "cannot be read (", failure.code().message(), "). Check ",
        failure.code() == std::errc::permission_denied ? "its permissions." : "its name and disk.");
  }
}

}  // namespace

File::File(const std::filesystem::path& path)
    : handle_(explainReadFailure(path, [&] { return system::Handle(path, system::Handle::Mode::Read); })),
      stamp_{path, explainReadFailure(path, [&] { return handle_.status(); })} {
  if (!stamp_.status.regular) throw error("is not an ordinary file. Save its content to one, and open that.");
  std::string head(std::min(size(), kHeadBytes), '\0');
  read(0, std::as_writable_bytes(std::span(head)));
  head_ = std::move(head);
}

File::File(const FileStamp& stamp) : File(stamp.path) {
  // Serial numbers are left out, since some network file systems change them.
  if (size() != stamp.status.size_bytes || stamp_.status.modified_ns != stamp.status.modified_ns) {
    throw changedError(path());
  }
}

void File::checkHolds(Index offset, Index bytes) const {
  if (holds(offset, bytes)) return;
  throw error("is truncated or damaged: it points to data beyond its end, at ", formatBytes(size()),
              ". Copy it again from the original.");
}

void File::read(Index offset, std::span<std::byte> into) const {
  checkHolds(offset, std::ssize(into));
  if (into.empty()) return;
  if (offset + std::ssize(into) <= std::ssize(head_)) {
    std::memcpy(into.data(), head_.data() + offset, into.size());
  } else if (explainReadFailure(path(), [&] { return handle_.readAt(offset, into); }) < std::ssize(into)) {
    throw changedError(path());
  }
}

std::string File::readBlock(Index offset, Index bytes) const {
  checkHolds(offset, bytes);
  if (bytes > kMaxMetadataBytes) {
    throw error("claims ", formatBytes(bytes), " of metadata, beyond the limit of ",
                formatBytes(kMaxMetadataBytes), ". Its header is probably damaged.");
  }
  std::string block(bytes, '\0');
  read(offset, std::as_writable_bytes(std::span(block)));
  return block;
}

void File::checkUnchanged() const {
  const system::FileStatus now = explainReadFailure(path(), [&] { return handle_.status(); });
  std::error_code ignored;
  if (now.unlinked && !exists(path(), ignored)) throw error("was deleted while it was open. Restore it.");
  if (now.size_bytes < size() || (now.size_bytes == size() && now.modified_ns != stamp_.status.modified_ns)) {
    throw changedError(path());
  }
}

}  // namespace lamina::io
