#include "io/atomic_file.h"

#include <random>
#include <system_error>

#include "io/file_error.h"
#include "io/writing.h"

namespace lamina::io {

void explainWriteFailure(const std::filesystem::path& path, const std::function<void()>& action) {
  try {
    action();
  } catch (const std::system_error& failure) {
    const bool full = failure.code() == std::errc::no_space_on_device;
    throw fileError(path, "cannot be written (", failure.code().message(), "). ",
                    full ? "Free some space, or save it elsewhere." : "Save it elsewhere.");
  }
}

std::filesystem::path temporaryBeside(const std::filesystem::path& target) {
  std::random_device random;
  return target.parent_path() / concat(".lamina-", random(), "-", random(), ".part");
}

void checkWritable(const std::filesystem::path& path, bool overwrite) {
  std::error_code ignored;
  const std::filesystem::file_status status = std::filesystem::status(path, ignored);
  if (!exists(status)) {
    if (path.has_parent_path() && !is_directory(path.parent_path(), ignored)) {
      throw fileError(path, "its folder does not exist. Make the folder, or save it elsewhere.");
    }
    return;
  }
  if (!is_regular_file(status)) throw fileError(path, "exists and is not a file. Choose another name.");
  if (!overwrite) throw fileError(path, "already exists. Choose another name, or give --overwrite.");
  if ((status.permissions() & std::filesystem::perms::owner_write) == std::filesystem::perms::none) {
    throw fileError(path, "is write-protected. Choose another name.");
  }
}

AtomicFile::AtomicFile(std::filesystem::path path, bool overwrite)
    : path_(std::move(path)), overwrite_(overwrite) {
  checkWritable(path_, overwrite_);
  explainWriteFailure(path_, [&] {
    target_ = weakly_canonical(absolute(path_));
    temporary_ = temporaryBeside(target_);
    handle_.emplace(temporary_, system::Handle::Mode::CreateNew);
  });
}

AtomicFile::~AtomicFile() {
  handle_.reset();
  std::error_code ignored;
  if (!temporary_.empty()) remove(temporary_, ignored);
}

void AtomicFile::writeAt(Index offset, std::span<const std::byte> bytes) {
  if (!handle_) throw std::logic_error("A file was written after it was closed");
  const system::Handle& handle = *handle_;
  explainWriteFailure(path_, [&] { handle.writeAt(offset, bytes); });
  size_bytes_ = std::max(size_bytes_, offset + std::ssize(bytes));
}

void AtomicFile::close() {
  if (!handle_) return;
  system::Handle& handle = *handle_;
  explainWriteFailure(path_, [&] {
    // Waiting for the disk is slow, and is worth it only where a power cut could take the old file too.
    if (exists(target_)) handle.flush();
    handle.close();
  });
  handle_.reset();
}

void AtomicFile::commit() {
  close();
  checkWritable(path_, overwrite_);
  std::error_code ignored;
  if (const std::filesystem::file_status old = status(target_, ignored); exists(old)) {
    permissions(temporary_, old.permissions(), ignored);
  }
  explainWriteFailure(path_, [&] { rename(temporary_, target_); });
  temporary_.clear();
}

void writeTextFile(const std::filesystem::path& path, std::string_view text, bool overwrite) {
  AtomicFile file(path, overwrite);
  file.append(text);
  file.commit();
}

}  // namespace lamina::io
