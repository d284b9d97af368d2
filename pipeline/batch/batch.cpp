#include "pipeline/batch/batch.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/file_error.h"
#include "io/opening.h"
#include "io/sequence/names.h"
#include "pipeline/batch/naming.h"
#include "pipeline/batch/report.h"
#include "pipeline/batch/store.h"
#include "pipeline/recipe_file.h"

namespace lamina::batch {
namespace {

/// Slices that were meant as one stack would each give a result, and no error.
bool looksLikeSlices(const std::vector<Input>& inputs) {
  std::map<std::filesystem::path, int> families;
  return std::ranges::any_of(inputs, [&families](const Input& input) {
    if (input.is_folder || input.series.size() != 1) return false;
    const Shape& shape = input.series[0].shape;
    const std::string family =
        concat(io::sequence::patternOf(io::toUtf8(input.path.filename())), describe(shape));
    return shape.z == 1 && shape.t == 1 &&
           ++families[input.path.parent_path() / io::pathFromUtf8(family)] == 3;
  });
}

std::vector<std::string> notesOn(const Inputs& inputs) {
  std::vector<std::string> notes;
  const auto subfolders =
      std::ranges::count_if(inputs.skipped, [](const auto& skipped) { return skipped.second == kSubfolder; });
  if (subfolders > 0) {
    notes.push_back(concat(subfolders, subfolders == 1 ? " subfolder is" : " subfolders are",
                           " left out. To include subfolders, give --recursive."));
  }
  if (looksLikeSlices(inputs.found)) {
    notes.emplace_back(
        "Numbered pictures are processed one by one. If a folder's pictures are the slices of one stack, "
        "give "
        "--sequences.");
  }
  return notes;
}

/// A result beside an input could replace it, or be read as a part of it.
void checkApart(const Batch& batch) {
  if (batch.settings.suffix.empty()) return;
  // Each place, and a file that is read there.
  std::map<std::filesystem::path, std::filesystem::path> taken;
  for (const Item& item : batch.items) {
    std::error_code ignored;
    if (!exists(item.input, ignored)) continue;
    for (const auto& place : {item.input.parent_path(), item.input, weakly_canonical(item.input, ignored)})
      taken.emplace(place, item.input);
  }
  for (const std::filesystem::path& file : sideFilesOf(batch.settings.recipe))
    taken.emplace(placeOfFolder(file), file);
  for (const Item& item : batch.items) {
    if (!item.failure.empty()) continue;
    const std::filesystem::path output = inFull(Store(batch.settings.folder).pathOf(batch.outputOf(item)));
    const auto found = taken.find(taken.contains(output) ? output : output.parent_path());
    if (found == taken.end()) continue;
    throw UsageError(io::aboutFile(
        batch.settings.folder, "the results would lie among the files that are read, such as ",
        io::toUtf8(found->second), ". Give them a folder of their own, which may be within this one."));
  }
}

}  // namespace

std::string Item::title() const {
  return series_count > 1 ? concat(name, ", series ", series) : name;
}

std::string Batch::outputOf(const Item& item) const {
  return settings.suffix.empty() || item.stem.empty() ? "" : item.stem + settings.suffix;
}

Batch planBatch(const Selection& selection, const Settings& settings, const Job& job) {
  checkRecipe(settings.recipe);
  if (std::error_code ignored; exists(settings.folder, ignored) && !is_directory(settings.folder, ignored))
    throw io::fileError(settings.folder, "is a file. The results need a folder.");
  Batch batch{settings};
  batch.settings.folder = placeOfFolder(settings.folder);
  batch.settings.recipe = recipeFromJson(recipeToJson(settings.recipe));
  batch.side_files_stamp = stampOfSideFiles(batch.settings.recipe, job);

  const Inputs inputs = findInputs(selection, batch.settings, job);
  batch.notes = notesOn(inputs);
  if (std::ranges::all_of(inputs.found, [](const Input& input) { return input.root.empty(); })) {
    std::vector<std::string> sentences = batch.notes;
    sentences.insert(sentences.begin(),
                     inputs.found.empty() ? "There is no image among the inputs." : inputs.found[0].failure);
    throw Error(join(sentences, " "));
  }
  batch.items = itemsOf(inputs.found, selection.series);
  const std::filesystem::path root = commonRoot(inputs.found);
  for (const auto& [path, reason] : inputs.skipped) {
    std::error_code ignored;
    batch.skipped.push_back({nameFrom(root, path, is_directory(path, ignored)), reason});
  }
  checkApart(batch);
  for (Item& item : batch.items) {
    job.throwIfStopped();
    if (item.failure.empty()) item.due = standingOf(batch, item).reason;
  }
  return batch;
}

void checkFolder(const Batch& batch) {
  const std::filesystem::path& folder = batch.settings.folder;
  if (batch.settings.overwrite) return;

  const Store store(folder);
  std::set<std::filesystem::path> inputs;
  for (const Item& item : batch.items) inputs.insert(item.input);
  std::vector<std::string> foreign;
  for (const Item& item : batch.items) {
    if (item.due.empty()) continue;
    // An input of this batch gets its results again, under its new name.
    if (const auto rival = rivalOf(batch, item); rival && !inputs.contains(*rival)) {
      throw io::fileError(
          folder, "holds the results of ", io::toUtf8(*rival), ", and those of ", io::toUtf8(item.input),
          " would replace them. Choose another folder, name both inputs in one batch, or give "
          "--overwrite.");
    }
    if (std::string output = batch.outputOf(item); !output.empty() && store.isForeign(output))
      foreign.push_back(std::move(output));
  }
  for (const std::string_view name : {kTableName, kSummaryName, kReportName, kJsonReportName}) {
    if (store.isForeign(name)) foreign.emplace_back(name);
  }
  if (foreign.empty()) return;
  const bool one = foreign.size() == 1;
  throw io::fileError(folder, io::listBriefly(foreign),
                      one ? " already exists, and was" : " already exist, and were",
                      " changed or not written by a batch. Choose another folder, or give --overwrite.");
}

void prepareFolder(const Batch& batch) {
  checkFolder(batch);
  const Store store(batch.settings.folder);
  const bool holds_inputs = outputHoldsInputs(batch.settings);
  store.create();
  if (holds_inputs) store.noteInputs();
  for (const Item& item : batch.items) {
    if (item.due.empty() && item.failure.empty()) noteMove(batch, item);
  }
}

}  // namespace lamina::batch
