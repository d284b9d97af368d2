#include "pipeline/batch/store.h"

#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/writing.h"
#include "io/zarr/metadata.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/batch/stored_json.h"

namespace lamina::batch {
namespace {

constexpr const char* kNoteKind = "lamina_batch_file";

bool isTaken(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

}  // namespace

Store::Store(std::filesystem::path folder) : folder_(std::move(folder)), hidden_(folder_ / ".lamina-batch") {}

bool Store::exists() const {
  return isTaken(hidden_);
}

bool Store::holdsInputs() const {
  return isTaken(hidden_ / "holds-inputs");
}

void Store::noteInputs() const {
  io::writeTextFile(hidden_ / "holds-inputs", "", true);
}

void Store::create() const {
  io::explainWriteFailure(folder_, [&] {
    for (const char* part : {"records", "written", "scratch"}) create_directories(hidden_ / part);
  });
}

std::filesystem::path Store::pathOf(std::string_view name) const {
  return folder_ / io::pathFromUtf8(name);
}

std::filesystem::path Store::recordOf(std::string_view stem) const {
  return hidden_ / "records" / digestOf(stem);
}

std::filesystem::path Store::scratchOf(std::string_view purpose) const {
  return hidden_ / "scratch" / digestOf(purpose);
}

Index Store::countRecords() const {
  Index count = 0;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(hidden_ / "records", ignored), end; entry != end;
       entry.increment(ignored)) {
    if (!entry->path().has_extension()) ++count;
  }
  return count;
}

std::filesystem::path Store::noteOf(std::string_view name) const {
  return hidden_ / "written" / digestOf(name);
}

bool Store::wrote(std::string_view name) const {
  return isTaken(noteOf(name));
}

bool Store::isForeign(std::string_view name) const {
  if (!isTaken(pathOf(name))) return false;
  const std::optional<Json> note = readStored(noteOf(name), kNoteKind);
  if (!note) return true;
  const Json stamp = stampOf(pathOf(name));
  return note->value("stamp", Json()) != stamp && note->value("stamp_before", Json()) != stamp;
}

void Store::publish(const std::filesystem::path& made, std::string_view name, bool overwrite,
                    const std::function<void(const std::string&)>& before_move) const {
  const std::filesystem::path path = pathOf(name);
  const bool foreign = isForeign(name);
  if (foreign && !overwrite) {
    throw io::fileError(path, "is not as a batch left it. Move it away, or give --overwrite.");
  }
  io::explainWriteFailure(path, [&] {
    create_directories(path.parent_path());
    const bool replaces_folder = is_directory(made) && io::zarr::isNode(path);
    if (!replaces_folder) io::checkWritable(path, true);
    const Json before = isTaken(path) && !foreign ? Json(stampOf(path)) : Json();
    const std::string stamp = stampOf(made);
    io::writeTextFile(
        noteOf(name),
        jsonText({{kNoteKind, kFormatVersion}, {"name", name}, {"stamp", stamp}, {"stamp_before", before}}),
        true);
    if (before_move) before_move(stamp);
    // The old one goes with the scratch folder.
    if (is_directory(made) && isTaken(path)) rename(path, io::temporaryBeside(made));
    rename(made, path);
  });
}

void Store::withdraw(std::string_view name) const {
  if (!isForeign(name)) io::explainWriteFailure(pathOf(name), [&] { remove(pathOf(name)); });
}

void Store::sweep() const {
  std::error_code ignored;
  remove_all(hidden_ / "scratch", ignored);
  create();
}

Scratch::Scratch(const Store& store, std::string_view purpose) : path_(store.scratchOf(purpose)) {
  io::explainWriteFailure(path_, [&] {
    remove_all(path_);
    create_directories(path_);
  });
}

Scratch::~Scratch() {
  std::error_code ignored;
  remove_all(path_, ignored);
}

FolderLock::FolderLock(const Store& store, io::FileLock::Kind kind) {
  const std::filesystem::path folder = store.hidden().parent_path();
  store.create();
  io::explainWriteFailure(folder, [&] {
    if (lock_.tryLock(store.hidden() / "lock", kind)) return;
    throw io::fileError(folder,
                        "another batch is working in this folder. Wait for it, or choose another folder.");
  });
}

}  // namespace lamina::batch
