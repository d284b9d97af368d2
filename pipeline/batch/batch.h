#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/dataset.h"
#include "pipeline/recipe.h"

// One recipe over many stacks, in three stages that meet only in the output folder:
//
//   1. planBatch() lists the items, and prepareFolder() refuses what would replace other people's files.
//   2. runItem() does any one item, in any process that sees the folder, and leaves a record of it.
//   3. gather() makes the tables and the report from the records.
//
// runBatch() in crew.h is the last two and prepareFolder(), on the devices of one machine.
namespace lamina::batch {

/// Which stacks to work on.
struct Selection {
  /// Files, folders, and patterns with `*`, `?` and `**`.
  std::vector<std::filesystem::path> inputs{};
  /// Only this series of each file. Otherwise all.
  std::optional<Index> series{};
  /// Looks into the folders within folders.
  bool recursive = false;
  /// A folder of pictures is one stack. Otherwise only Zarr and DICOM folders are.
  bool sequences = false;
};

/// What to do with each, and where.
struct Settings {
  Recipe recipe{};
  io::OpenOptions open{};
  std::filesystem::path folder{};
  /// One of io::writableFormats(), or empty to save no stacks.
  std::string suffix = ".tif";
  bool compress = false;
  /// Also replaces files that no batch wrote, that were changed since, or that came from another input.
  bool overwrite = false;
};

/// One series of one input.
struct Item {
  /// The input's path from the folder that all inputs are in, as the tables give it.
  std::string name{};
  /// In full.
  std::filesystem::path input{};
  Index series = 0;
  Index series_count = 1;
  std::string series_name{};
  /// The result's path in the output folder, without a suffix. No two items have the same in any letter case.
  std::string stem{};
  /// Changes when any file of the input does.
  std::string stamp{};
  Index voxels = 0;
  /// Why the input cannot be opened. Such an item is reported, and there is nothing to run.
  std::string failure{};
  /// Why it was to be done when it was planned: see Standing::reason. Empty if there was nothing to do.
  std::string due{};

  /// With the series, if the input has several.
  std::string title() const;
};

/// A file or folder that was come across, and is no input.
struct Skipped {
  std::string name{};
  std::string reason{};
};

/// A plain value. The same files and the same call give the same batch. All its paths are in full.
struct Batch {
  Settings settings{};
  /// Changes when a file that a step names does.
  std::string side_files_stamp{};
  std::vector<Item> items{};
  std::vector<Skipped> skipped{};
  /// For the user, about how the inputs were understood.
  std::vector<std::string> notes{};

  /// The path of an item's stack within the folder, or nothing if stacks are not saved.
  std::string outputOf(const Item& item) const;
};

/// Reads the header of every input, and writes nothing. Throws UsageError if the recipe is wrong or results
/// would lie among the inputs, and Error if a side file cannot be opened or there is no input at all.
Batch planBatch(const Selection& selection, const Settings& settings, const Job& job = {});

/// Throws Error, naming the files, if the batch would replace what Settings::overwrite protects.
void checkFolder(const Batch& batch);
/// Does that, makes the folder, and notes where inputs have moved to.
void prepareFolder(const Batch& batch);

/// For another process, which may be on another machine.
std::string batchToJson(const Batch& batch);
/// Throws Error, also for a newer format.
Batch batchFromJson(std::string_view text);

}  // namespace lamina::batch
