#include "io/zarr/atomic_folder.h"

#include "io/atomic_file.h"
#include "io/writing.h"
#include "io/zarr/metadata.h"

namespace lamina::io::zarr {

AtomicFolder::AtomicFolder(const std::filesystem::path& path, bool overwrite)
    : path_(path.has_filename() ? path : path.parent_path()),
      overwrite_(overwrite),
      replaces_(checkReplaceable()) {
  explainWriteFailure(path_, [&] {
    target_ = weakly_canonical(absolute(path_));
    temporary_ = temporaryBeside(target_);
    create_directory(temporary_);
  });
}

AtomicFolder::~AtomicFolder() {
  std::error_code ignored;
  remove_all(temporary_, ignored);
}

bool AtomicFolder::checkReplaceable() const {
  std::error_code ignored;
  const std::filesystem::file_status old = status(path_, ignored);
  if (!is_directory(old)) {
    checkWritable(path_, overwrite_);
    return exists(old);
  }
  if (!isNode(path_) && !is_empty(path_, ignored)) {
    throw fileError(path_, "is a folder that holds other things than Zarr. Choose another name.");
  }
  if (!overwrite_) throw fileError(path_, "already exists. Choose another name, or give --overwrite.");
  if ((old.permissions() & std::filesystem::perms::owner_write) == std::filesystem::perms::none) {
    throw fileError(path_, "is write-protected. Choose another name.");
  }
  return true;
}

void AtomicFolder::write(const std::string& name, std::span<const std::byte> bytes) const {
  explainWriteFailure(path_, [&] {
    const std::filesystem::path path = temporary_ / name;
    create_directories(path.parent_path());
    system::Handle file(path, system::Handle::Mode::CreateNew);
    file.writeAt(0, bytes);
    if (replaces_) file.flush();
    file.close();
  });
}

void AtomicFolder::commit() {
  const bool replaces = checkReplaceable();
  explainWriteFailure(path_, [&] {
    if (!replaces) return rename(temporary_, target_);
    if (system::exchange(temporary_, target_)) return;
    // For a moment the name is then free, while the old folder is whole under a hidden one.
    const std::filesystem::path old = temporaryBeside(target_);
    rename(target_, old);
    try {
      rename(temporary_, target_);
    } catch (const std::system_error&) {
      rename(old, target_);
      throw;
    }
    temporary_ = old;
  });
}

}  // namespace lamina::io::zarr
