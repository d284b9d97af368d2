#include "regions/zip.h"

#include <zip.h>

#include <array>
#include <memory>

#include "core/error.h"
#include "core/text.h"
#include "io/limits.h"

namespace lamina::regions {
namespace {

using ZipSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;
using ZipArchive = std::unique_ptr<zip_t, decltype(&zip_discard)>;

Error zipFailure(std::string_view what, zip_error_t* error) {
  return Error(concat(what, " (", zip_error_strerror(error), ")"));
}

/// It refers to `bytes`.
ZipSource sourceOfBytes(std::string_view bytes) {
  ZipSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
  if (!source) throw std::bad_alloc();
  return source;
}

ZipArchive openArchive(const ZipSource& source, int flags) {
  zip_error_t error;
  zip_error_init(&error);
  const std::unique_ptr<zip_error_t, decltype(&zip_error_fini)> finish(&error, zip_error_fini);
  ZipArchive archive(zip_open_from_source(source.get(), flags, &error), zip_discard);
  if (!archive) throw zipFailure("its list of entries is missing or broken", &error);
  // The archive has taken one reference to it.
  zip_source_keep(source.get());
  return archive;
}

/// Reads to the end, where the checksum is tested. What the archive says of the size is not trusted.
std::string contentOfEntry(zip_t* archive, zip_uint64_t index, const std::string& name, Index& bytes_left) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(zip_fopen_index(archive, index, 0),
                                                                zip_fclose);
  if (!file) throw zipFailure(concat(name, " cannot be unpacked"), zip_get_error(archive));
  std::string bytes;
  std::array<char, 8192> piece{};
  while (const zip_int64_t count = zip_fread(file.get(), piece.data(), piece.size())) {
    if (count < 0) throw zipFailure(concat(name, " cannot be unpacked"), zip_file_get_error(file.get()));
    bytes_left -= count;
    if (bytes_left < 0) throw Error(concat("it unpacks to more than ", formatBytes(io::kMaxMetadataBytes)));
    bytes.append(piece.data(), count);
  }
  return bytes;
}

}  // namespace

std::vector<ZipEntry> unzip(std::string_view archive, std::string_view suffix) {
  const ZipSource source = sourceOfBytes(archive);
  const ZipArchive opened = openArchive(source, ZIP_RDONLY);
  std::vector<ZipEntry> entries;
  Index bytes_left = io::kMaxMetadataBytes;
  for (zip_int64_t index = 0; index < zip_get_num_entries(opened.get(), 0); ++index) {
    const char* name = zip_get_name(opened.get(), index, 0);
    if (name == nullptr) throw zipFailure("an entry has no name", zip_get_error(opened.get()));
    if (lowerCase(name).ends_with(suffix))
      entries.push_back({name, contentOfEntry(opened.get(), index, name, bytes_left)});
  }
  return entries;
}

std::string zipped(const std::vector<ZipEntry>& entries) {
  const ZipSource source = sourceOfBytes({});
  ZipArchive archive = openArchive(source, ZIP_TRUNCATE);
  for (const auto& [name, bytes] : entries) {
    const ZipSource content = sourceOfBytes(bytes);
    if (zip_file_add(archive.get(), name.c_str(), content.get(), ZIP_FL_ENC_UTF_8) < 0)
      throw zipFailure(concat(name, " cannot be packed"), zip_get_error(archive.get()));
    zip_source_keep(content.get());
  }
  // Closing frees it, unless that fails.
  zip_t* const closing = archive.release();
  if (zip_close(closing) < 0) {
    archive.reset(closing);
    throw zipFailure("it cannot be packed", zip_get_error(closing));
  }

  zip_stat_t status;
  zip_stat_init(&status);
  const bool opened = zip_source_stat(source.get(), &status) == 0 && zip_source_open(source.get()) == 0;
  std::string bytes(opened ? status.size : 0, '\0');
  if (!opened || zip_source_read(source.get(), bytes.data(), bytes.size()) != std::ssize(bytes))
    throw zipFailure("it cannot be packed", zip_source_error(source.get()));
  return bytes;
}

}  // namespace lamina::regions
