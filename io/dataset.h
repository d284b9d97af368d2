#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/job.h"
#include "io/raw_format.h"
#include "io/source.h"

namespace lamina::io {

struct Series {
  std::string name{};
  std::shared_ptr<const Source> source{};
};

/// What an open file, folder or selection of files holds. Text is UTF-8.
struct Dataset {
  /// For a title: the name of the file or folder.
  std::string name{};
  /// Such as "ImageJ TIFF".
  std::string format{};
  /// The same text exactly when the same unchanged files are read in the same way.
  std::string identity{};
  /// At least one. Pictures of different sizes are series.
  std::vector<Series> series{};
  /// For the user: a gap in a sequence's numbers, or what is missing from a file that was opened in part.
  std::vector<std::string> warnings{};
  /// The file's own description of itself, for people to read.
  std::string metadata{};
  /// The recipe that made the file, as JSON, if Lamina saved one in it.
  std::string recipe{};
};

struct OpenOptions {
  /// Opens what is whole of a damaged or incomplete file, with a warning. Otherwise that is an Error.
  bool allow_partial = false;
  /// What the planes are, slowest axis first, in place of what the file says: "T", "TZ" or, with lengths,
  /// "T5Z".
  std::string axes{};
  /// The voxel size, in place of what the file says.
  std::optional<Size> spacing{};
  /// How to read one file, whatever is in it.
  std::optional<RawFormat> raw{};
  /// Decodes a compressed array in full to find its damage, as is otherwise done only for a small one.
  bool verify = false;
  /// The time from one time point to the next, in place of what the file says.
  std::optional<double> interval_s{};
};

/// "2.5", which is in seconds, "40ms" or "5 min". Throws UsageError.
double parseInterval(std::string_view text);

/// No reader knows the file. It may still be opened with OpenOptions::raw.
class UnknownFormat : public Error {
 public:
  using Error::Error;
};

/// Opens one file or folder, or several files as a sequence, reading no more than it takes to know their
/// shapes. Throws Error, naming the file and the cause, and UsageError for options that do not fit.
Dataset open(const std::vector<std::filesystem::path>& paths, const OpenOptions& options = {},
             const Job& job = {});

/// A generated, calibrated volume of nuclei in two channels. It is the same every time, and each slice is
/// made on demand.
Dataset openSample();

/// Name patterns of the files that open() knows, such as "*.tif", for a file dialog.
std::vector<std::string> readablePatterns();

}  // namespace lamina::io
