#include "io/dataset.h"

#include "io/arrays/raw.h"
#include "io/corrections.h"
#include "io/encoding.h"
#include "io/formats.h"
#include "io/open_through.h"

namespace lamina::io {
namespace {

Dataset openOneFile(const std::filesystem::path& path, const OpenOptions& options, Opening& opening) {
  const std::shared_ptr<const File> file = opening.openFile(path);
  if (file->size() == 0) throw file->error("is empty. Copy it again from the original.");
  if (options.raw) return openRawFile(file, *options.raw, opening);
  if (std::optional<Dataset> dataset = openByContent(file, opening)) return std::move(*dataset);
  if (file->head().starts_with("PK\3\4")) {
    throw file->error(
        "is a zip archive. Unpack it, and open the Zarr folder, the slices or the .npy files in it.");
  }
  throw UnknownFormat(aboutFile(path, "is not an image in a format that Lamina reads. If it is an image, ",
                                "convert it to TIFF; if it holds bare voxels, give their size with --raw."));
}

Dataset openManyFiles(const std::vector<std::filesystem::path>& paths, Opening& opening) {
  for (const Reader& reader : readers()) {
    if (reader.open_set == nullptr) continue;
    if (std::optional<Dataset> dataset = reader.open_set(paths, opening)) return std::move(*dataset);
  }
  throw fileError(paths.front(), paths.size() == 1 ? "holds no" : "neither this nor the other files are",
                  " images in a format that Lamina reads. Choose the folder that has the images themselves.");
}

/// Files may be opened again later, when the working folder is another.
std::filesystem::path fullPath(const std::filesystem::path& path) {
  if (path.empty()) throw UsageError("The name of a file to open is empty.");
  std::error_code failure;
  const std::filesystem::path full = absolute(path, failure);
  return failure ? path : full;
}

std::string titleOf(const std::filesystem::path& path) {
  const std::filesystem::path normal = path.lexically_normal();
  return toUtf8((normal.has_filename() ? normal : normal.parent_path()).filename());
}

std::string identify(const std::filesystem::path& path, const Opening& opening, const OpenOptions& options) {
  std::string files;
  for (const auto& [name, status] : opening.files()) {
    files += concat(toUtf8(name), " ", status.size_bytes, " ", status.modified_ns, " ", status.serial, "\n");
  }
  return concat(toUtf8(path), " files=", std::hash<std::string>()(files), " axes=", options.axes,
                " spacing=", options.spacing ? formatSize(*options.spacing) : "",
                " interval=", options.interval_s.value_or(0),
                options.raw ? " raw=" + formatRawFormat(*options.raw) : "");
}

bool losesDigits(const Series& series) {
  const StackInfo& info = series.source->info();
  return info.rescale && sampleBytes(info.type) > 2 && info.type != SampleType::Float32;
}

}  // namespace

Dataset open(const std::vector<std::filesystem::path>& paths, const OpenOptions& options, const Job& job) {
  Opening opening(options.allow_partial, job, options.verify);
  return openThrough(opening, paths, options);
}

Dataset openThrough(Opening& opening, const std::vector<std::filesystem::path>& paths,
                    const OpenOptions& options) {
  if (paths.empty()) throw UsageError("No file to open was named.");
  std::vector<std::filesystem::path> full_paths;
  full_paths.reserve(paths.size());
  for (const std::filesystem::path& path : paths) full_paths.push_back(fullPath(path));
  const std::filesystem::path& first = full_paths.front();

  std::error_code ignored;
  const bool one_file = paths.size() == 1 && !is_directory(first, ignored);
  if (options.raw && !one_file) throw UsageError(aboutFile(first, "only a single file can be read as raw."));
  Dataset dataset = one_file ? openOneFile(first, options, opening) : openManyFiles(full_paths, opening);
  dataset.name = titleOf(paths.size() == 1 ? first : first.parent_path());
  dataset.identity = identify(paths.size() == 1 ? first : first.parent_path(), opening, options);
  if (std::ranges::any_of(dataset.series, losesDigits)) {
    opening.warn(
        aboutFile(first, "its rescale gives float32, which keeps about seven digits of the stored values."));
  }
  dataset.warnings = opening.warnings();
  applyCorrections(dataset, options);

  for (std::string* text : {&dataset.name, &dataset.identity, &dataset.metadata, &dataset.recipe}) {
    *text = asUtf8(*text);
  }
  for (std::string& warning : dataset.warnings) warning = asUtf8(warning);
  for (Series& series : dataset.series)
    series.name = series.name.empty() ? dataset.name : asUtf8(series.name);
  return dataset;
}

std::vector<std::string> readablePatterns() {
  std::vector<std::string> patterns;
  for (const Reader& reader : readers()) {
    if (reader.patterns.empty()) continue;
    for (const std::string_view pattern : split(reader.patterns, ' ')) patterns.emplace_back(pattern);
  }
  return patterns;
}

}  // namespace lamina::io
