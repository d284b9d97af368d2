#pragma once

#include "pipeline/batch/batch.h"

namespace lamina::batch {

/// A file, a set of files or a folder that is opened as one dataset.
struct Input {
  struct Series {
    std::string name{};
    Shape shape{};
  };

  /// As it was reached, through any links. It is as the user gave it if it does not exist.
  std::filesystem::path path{};
  /// With one name for each folder.
  std::filesystem::path place{};
  /// The folder that the user named or that it was named in. Empty if it does not exist.
  std::filesystem::path root{};
  bool is_folder = false;
  std::vector<Series> series{};
  std::string stamp{};
  /// Why it cannot be opened.
  std::string failure{};
};

/// The reason for skipping a folder that only Selection::recursive enters.
inline constexpr std::string_view kSubfolder = "a subfolder";

struct Inputs {
  /// In the order of the selection, each once.
  std::vector<Input> found{};
  /// Paths, and why they are no inputs.
  std::vector<std::pair<std::filesystem::path, std::string>> skipped{};
};

/// Works out what the files, folders and patterns of a selection mean. The results of the batch are never
/// among them, and side files only if they are named.
Inputs findInputs(const Selection& selection, const Settings& settings, const Job& job);

/// Whether the output folder held images before its first batch. Passed over, they could be replaced. What is
/// put there later, such as a figure, does not count.
bool outputHoldsInputs(const Settings& settings);

/// Changes when any of the files does. Throws Error if one cannot be opened.
std::string stampOfSideFiles(const Recipe& recipe, const Job& job);

/// Throws Error if that is no longer the batch's stamp, since a result would then be filed under the wrong
/// one.
void checkSideFiles(const Batch& batch, const Job& job);

/// In full, with links followed and with no separator at the end.
std::filesystem::path placeOfFolder(const std::filesystem::path& folder);

}  // namespace lamina::batch
