#include "pipeline/batch/inputs.h"

#include <algorithm>
#include <set>

#include "io/file_error.h"
#include "io/open_through.h"
#include "io/zarr/metadata.h"
#include "pipeline/batch/patterns.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/batch/store.h"
#include "pipeline/recipe_file.h"

namespace lamina::batch {
namespace {

using Path = std::filesystem::path;

bool isFolder(const Path& path) {
  std::error_code ignored;
  return is_directory(path, ignored);
}

Path placeOf(const Path& path) {
  return isFolder(path) ? placeOfFolder(path) : inFull(path);
}

bool fitsAny(const Path& file, const std::vector<std::string>& patterns) {
  const std::string name = lowerCase(io::toUtf8(file.filename()));
  return std::ranges::any_of(patterns,
                             [&](const std::string& pattern) { return matchesPattern(name, pattern); });
}

std::vector<Path> filesOf(const io::Opening& opening) {
  std::vector<Path> files;
  for (const io::FileStamp& file : opening.files()) files.push_back(file.path.lexically_normal());
  return files;
}

/// Opening a Zarr folder touches none of its chunks.
std::string stampOfDataset(const Path& place, const io::Opening& opening) {
  if (io::zarr::isNode(place)) return stampOf(place);
  return stampOf(place.parent_path(), filesOf(opening));
}

/// A file that stands for its folder gives that folder.
Path wholeOf(const Path& path) {
  const std::string name = io::toUtf8(path.filename());
  const bool leads = lowerCase(name) == "dicomdir" || std::ranges::count(io::zarr::kNodeFiles, name) > 0;
  return leads ? path.parent_path() : path;
}

class Finder {
 public:
  Finder(const Selection& selection, const Settings& settings, const Job& job)
      : selection_(selection), settings_(settings), job_(job), store_(settings.folder) {
    for (const Path& file : sideFilesOf(settings.recipe)) side_files_.insert(placeOf(file));
  }

  Inputs find() {
    for (const Path& input : selection_.inputs) addArgument(input);
    for (std::size_t i = 0; i < candidates_.size(); ++i) {
      job_.report("Reading headers", static_cast<double>(i) / static_cast<double>(candidates_.size()));
      if (candidates_[i].input.failure.empty() && !claimed_.contains(candidates_[i].input.place))
        lookInto(candidates_[i]);
    }
    for (auto& [input, named] : candidates_) {
      if (input.series.empty() && claimed_.contains(input.place)) continue;
      if (input.series.empty() && !named && !input.is_folder && !hasImageName(input.path)) {
        inputs_.skipped.emplace_back(input.path, "not an image");
      } else {
        inputs_.found.push_back(std::move(input));
      }
    }
    // A pattern may have led into them.
    std::erase_if(inputs_.skipped, [this](const auto& skipped) {
      return skipped.second == kSubfolder && entered_.contains(placeOfFolder(skipped.first));
    });
    return std::move(inputs_);
  }

  bool outputIsInput() const {
    return store_.exists() ? store_.holdsInputs() : holdsImages(settings_.folder);
  }

 private:
  struct Candidate {
    Input input{};
    /// By the user, who so expects it to be an image.
    bool named = false;
  };

  void addArgument(const Path& given) {
    std::error_code ignored;
    const std::size_t met_before = met_;
    try {
      if (exists(given, ignored)) {
        const std::string last = io::toUtf8(given.filename());
        const Path path =
            wholeOf(last.empty() || last == "." || last == ".." ? placeOfFolder(given) : inFull(given));
        addNamed(path, isFolder(path) && !isOneStack(path) ? path : path.parent_path(), true);
      } else if (hasWildcards(given)) {
        addPattern(given);
      } else {
        throw io::fileError(given, "does not exist. Check the name, and whether it was moved or deleted.");
      }
      // Where the shell lists all that is in a folder, an empty one among them is no mistake.
      if (met_ > met_before || (isFolder(given) && selection_.inputs.size() > 1)) return;
      throw io::fileError(given, isFolder(given) ? "holds no images." : "no file fits this pattern.");
    } catch (const Error& error) {
      candidates_.push_back(
          {{.path = given, .place = absolute(given, ignored), .failure = error.what()}, true});
    }
  }

  void addPattern(const Path& given) {
    Path folder;
    Path pattern;
    std::error_code ignored;
    for (const Path& part : absolute(given)) {
      const bool plain = pattern.empty() && (!hasWildcards(part) || is_directory(folder / part, ignored));
      (plain ? folder : pattern) /= part;
    }
    folder = placeOfFolder(folder);
    for (const Path& path : expandPattern(folder, pattern)) addNamed(path, folder, false);
  }

  /// What an argument names, or what fits its pattern.
  void addNamed(const Path& path, const Path& root, bool by_name) {
    const bool alone = by_name && selection_.inputs.size() == 1;
    if (isResult(path) && alone) {
      throw io::fileError(path,
                          "is a result in the folder that this batch would write to. Choose another folder.");
    }
    if (isResult(path) || (!alone && placeOf(path) == settings_.folder && !outputIsInput())) {
      ++met_;
    } else if (isFolder(path)) {
      addFolder(path, root, true);
    } else {
      add(path, root, by_name);
    }
  }

  void addFolder(const Path& folder, const Path& root, bool named) {
    const bool whole = isOneStack(folder);
    if (whole) add(folder, root, named);
    if (whole && (!selection_.recursive || ownsSubfolders(folder))) return;
    if (!whole && !named && !selection_.recursive) {
      inputs_.skipped.emplace_back(folder, kSubfolder);
      return;
    }
    if (!entered_.insert(placeOfFolder(folder)).second) {
      ++met_;
      return;
    }
    for (const Path& entry : entriesOf(folder)) {
      job_.throwIfStopped();
      if (isResult(entry)) continue;
      if (isFolder(entry)) {
        addSubfolder(entry, root);
      } else if (!whole) {
        add(entry, root, false);
      }
    }
  }

  void addSubfolder(const Path& folder, const Path& root) {
    if (placeOfFolder(folder) == settings_.folder) {
      if (!outputIsInput()) return;
    } else if (Store(folder).exists()) {
      inputs_.skipped.emplace_back(folder, "the results of a batch");
      return;
    }
    try {
      addFolder(folder, root, false);
    } catch (const Error& error) {
      if (!selection_.recursive) return static_cast<void>(inputs_.skipped.emplace_back(folder, kSubfolder));
      candidates_.push_back({{folder, placeOfFolder(folder), root, true, {}, {}, error.what()}});
    }
  }

  void add(const Path& path, const Path& root, bool named) {
    ++met_;
    Path place = placeOf(path);
    if (!named && side_files_.contains(place)) {
      inputs_.skipped.emplace_back(path, "used by the recipe");
    } else if (!named && settings_.open.raw && fitsAny(path, kDocuments)) {
      inputs_.skipped.emplace_back(path, "not an image");
    } else if (added_.insert(place).second) {
      candidates_.push_back({{path, std::move(place), root, isFolder(path)}, named});
    }
  }

  void lookInto(Candidate& candidate) {
    Input& input = candidate.input;
    io::Opening opening(settings_.open.allow_partial, job_.silent());
    try {
      for (const io::Series& series : io::openThrough(opening, {input.place}, settings_.open).series)
        input.series.push_back({series.name, series.source->info().shape});
      input.stamp = stampOfDataset(input.place, opening);
    } catch (const Error& error) {
      input.failure = error.what();
    } catch (const Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      input.failure = io::aboutFile(input.path, "cannot be read (", error.what(), ").");
    }
    for (Path& file : filesOf(opening)) {
      if (file != input.place) claimed_.insert(std::move(file));
    }
  }

  bool isResult(const Path& path) const {
    const std::u8string name = placeOf(path).lexically_relative(settings_.folder).generic_u8string();
    return !name.starts_with(u8"../") && store_.wrote(std::string(name.begin(), name.end()));
  }

  /// One that cannot be listed, such as a disk's lost+found, has none that could be an input.
  bool holdsImages(const Path& folder) const {
    std::vector<Path> entries;
    try {
      entries = entriesOf(folder);
    } catch (const Error&) {
      return false;
    }
    return std::ranges::any_of(entries, [this](const Path& entry) {
      if (!isFolder(entry))
        return !fitsAny(entry, kDocuments) && (hasImageName(entry) || !formatOf(entry).empty());
      std::error_code ignored;
      return is_symlink(entry, ignored) || ownsSubfolders(entry) || holdsImages(entry);
    });
  }

  bool hasImageName(const Path& file) const { return settings_.open.raw || fitsAny(file, image_patterns_); }

  static bool ownsSubfolders(const Path& folder) {
    std::error_code ignored;
    return io::zarr::isNode(folder) || exists(folder / "DICOMDIR", ignored) ||
           exists(folder / "dicomdir", ignored);
  }

  bool isOneStack(const Path& folder) const {
    if (settings_.open.raw) return false;
    if (ownsSubfolders(folder)) return true;
    std::vector<Path> perhaps_dicom;
    for (const Path& entry : entriesOf(folder)) {
      if (isFolder(entry) || fitsAny(entry, kDocuments)) continue;
      if (hasImageName(entry) && !fitsAny(entry, {"*.dcm", "*.dicom", "*.ima"})) return selection_.sequences;
      perhaps_dicom.push_back(entry);
    }
    constexpr std::size_t kTried = 4;
    perhaps_dicom.resize(std::min(perhaps_dicom.size(), kTried));
    return std::ranges::any_of(perhaps_dicom, [this](const Path& file) {
      const std::string format = formatOf(file);
      return format == "DICOM" || (selection_.sequences && !format.empty());
    });
  }

  /// Empty if it cannot be opened.
  std::string formatOf(const Path& file) const {
    try {
      return io::open({file}, {}, job_.silent()).format;
    } catch (const Error&) {
      return {};
    }
  }

  static inline const std::vector<std::string> kDocuments = {"*.txt", "*.md",  "*.pdf", "*.xml", "*.json",
                                                             "*.csv", "*.log", "*.ini", "*.db",  "*.lamina"};

  const Selection& selection_;
  const Settings& settings_;
  const Job& job_;
  Store store_;
  std::vector<std::string> image_patterns_ = io::readablePatterns();
  std::set<Path> side_files_;
  std::set<Path> entered_;
  std::set<Path> added_;
  /// The files that another file brings in, such as the rest of a set of OME-TIFF files.
  std::set<Path> claimed_;
  /// Counts the files that arguments have led to, also those that an earlier one had.
  std::size_t met_ = 0;
  std::vector<Candidate> candidates_;
  Inputs inputs_;
};

}  // namespace

Inputs findInputs(const Selection& selection, const Settings& settings, const Job& job) {
  return Finder(selection, settings, job).find();
}

bool outputHoldsInputs(const Settings& settings) {
  return Finder({}, settings, {}).outputIsInput();
}

std::string stampOfSideFiles(const Recipe& recipe, const Job& job) {
  std::string stamps;
  for (const Path& file : sideFilesOf(recipe)) {
    io::Opening opening(false, job.silent());
    const Path place = placeOf(wholeOf(file));
    io::openThrough(opening, {place}, {});
    stamps += stampOfDataset(place, opening);
  }
  return digestOf(stamps);
}

void checkSideFiles(const Batch& batch, const Job& job) {
  if (stampOfSideFiles(batch.settings.recipe, job) == batch.side_files_stamp) return;
  throw Error("A file of the recipe has changed since the batch began. Give the command again.");
}

Path placeOfFolder(const Path& folder) {
  std::error_code failure;
  Path place = weakly_canonical(absolute(folder), failure);
  if (failure) place = absolute(folder).lexically_normal();
  return place.has_filename() ? place : place.parent_path();
}

}  // namespace lamina::batch
