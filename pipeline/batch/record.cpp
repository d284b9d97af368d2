#include "pipeline/batch/record.h"

#include <chrono>

#include "core/text.h"
#include "pipeline/batch/stamp.h"
#include "pipeline/batch/store.h"
#include "pipeline/batch/stored_json.h"
#include "pipeline/recipe_file.h"
#include "pipeline/recipe_json.h"

namespace lamina::batch {
namespace {

constexpr const char* kRecordKind = "lamina_batch_record";

/// What a record was made from, and what it left.
struct Origin {
  std::filesystem::path input{};
  Index series = 0;
  std::string input_stamp{};
  /// The recipe and the options are as this version writes them, whichever stored them. So a parameter that
  /// has been added since, at its default, is no change.
  std::string recipe_json{};
  std::string side_files_stamp{};
  std::string reading_json{};
  std::string output{};
  bool compress = false;
  std::string output_stamp{};
  Json side_files = Json::array();
};

Json sideFilesAsJson(const Batch& batch) {
  Json paths = Json::array();
  for (const std::filesystem::path& file : sideFilesOf(batch.settings.recipe))
    paths.push_back(pathToJson(file));
  return paths;
}

Origin originOf(const Batch& batch, const Item& item) {
  return {item.input,
          item.series,
          item.stamp,
          writeRecipeJson(withoutFolders(batch.settings.recipe)),
          batch.side_files_stamp,
          jsonText(openOptionsToJson(batch.settings.open)),
          batch.outputOf(item),
          batch.settings.compress,
          "",
          sideFilesAsJson(batch)};
}

/// Empty if it has a step that this version lacks.
std::string rewrittenRecipe(const Json& recipe) {
  try {
    return writeRecipeJson(readRecipeJson(recipe.dump()));
  } catch (const UsageError&) {
    return {};
  }
}

std::optional<std::pair<Origin, Record>> loadRecord(const Batch& batch, const Item& item) {
  const std::optional<Json> stored = readIfWhole(Store(batch.settings.folder).recordOf(item.stem),
                                                 kRecordKind, concat("The record of ", item.name));
  if (!stored) return std::nullopt;
  try {
    const Json& json = *stored;
    return std::pair(
        Origin{pathFromJson(json.at("input")), json.at("series"), json.at("input_stamp"),
               rewrittenRecipe(json.at("recipe")), json.at("side_files_stamp"),
               jsonText(openOptionsToJson(openOptionsFromJson(json.at("reading")))), json.at("output"),
               json.at("compress"), json.at("output_stamp"), json.at("side_files")},
        recordFromJson(json));
  } catch (const UsageError&) {
    return std::nullopt;
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

bool isInFolder(const Batch& batch, const std::string& output) {
  std::error_code ignored;
  return !output.empty() && exists(Store(batch.settings.folder).pathOf(output), ignored);
}

/// An input that was moved is still the same.
bool isSameInput(const Origin& then, const Item& item) {
  std::error_code ignored;
  return then.input == item.input || (then.input_stamp == item.stamp && !exists(then.input, ignored));
}

std::string_view whatChanged(const Origin& then, const Batch& batch, const Item& item) {
  const Origin now = originOf(batch, item);
  if (!isSameInput(then, item) || then.series != now.series) return "new";
  if (then.input_stamp != now.input_stamp) return "input changed";
  if (then.recipe_json != now.recipe_json) return "recipe changed";
  // One that is still at its old place has not moved: the recipe names another.
  const auto is_replaced = [&now](const Json& file) {
    std::error_code ignored;
    return std::ranges::find(now.side_files, file) == now.side_files.end() &&
           exists(pathFromJson(file), ignored);
  };
  if (then.side_files_stamp != now.side_files_stamp || std::ranges::any_of(then.side_files, is_replaced))
    return "side file changed";
  // Tables alone can be had from a run that also saved stacks.
  const bool saving_differs =
      !now.output.empty() && (then.output != now.output || then.compress != now.compress);
  return then.reading_json != now.reading_json || saving_differs ? "options changed" : "";
}

}  // namespace

Standing standingOf(const Batch& batch, const Item& item) {
  if (!item.failure.empty()) return {State::Failed, "failed before", {.failure = item.failure}};
  std::optional<std::pair<Origin, Record>> loaded = loadRecord(batch, item);
  if (!loaded) return {State::Pending, "new"};
  auto& [origin, record] = *loaded;
  if (const std::string_view change = whatChanged(origin, batch, item); !change.empty())
    return {State::Pending, std::string(change)};
  if (!record.failure.empty()) return {State::Failed, "failed before", std::move(record)};
  if (!batch.settings.suffix.empty()) {
    if (!isInFolder(batch, origin.output)) return {State::Pending, "result missing"};
    if (stampOf(Store(batch.settings.folder).pathOf(origin.output)) != origin.output_stamp)
      return {State::Pending, "result changed"};
  }
  return {State::Done, "", std::move(record)};
}

std::optional<std::filesystem::path> rivalOf(const Batch& batch, const Item& item) {
  const std::optional<std::pair<Origin, Record>> loaded = loadRecord(batch, item);
  if (!loaded || isSameInput(loaded->first, item)) return std::nullopt;
  const auto& [origin, record] = *loaded;
  const bool has_results = (origin.output.empty() && record.failure.empty()) ||
                           isInFolder(batch, origin.output) || isInFolder(batch, batch.outputOf(item));
  return has_results ? std::optional(origin.input) : std::nullopt;
}

std::string leftoverOf(const Batch& batch, const Item& item) {
  const std::optional<std::pair<Origin, Record>> loaded = loadRecord(batch, item);
  const std::string output = loaded ? loaded->first.output : "";
  return output != batch.outputOf(item) && isInFolder(batch, output) ? output : "";
}

void noteMove(const Batch& batch, const Item& item) {
  const std::filesystem::path path = Store(batch.settings.folder).recordOf(item.stem);
  std::optional<Json> json = readIfWhole(path, kRecordKind, concat("The record of ", item.name));
  if (!json) return;
  const Json before = *json;
  json->update({{"input", pathToJson(item.input)}, {"side_files", sideFilesAsJson(batch)}});
  if (*json == before) return;
  std::ifstream rows = openRowsIn(path);
  saveWithRows(path, std::move(*json), std::string(std::istreambuf_iterator<char>(rows), {}));
}

void saveRecord(const Batch& batch, const Item& item, const Record& record, std::string_view rows,
                const std::filesystem::path& made) {
  const Store store(batch.settings.folder);
  const Origin origin = originOf(batch, item);
  const auto save = [&](const std::string& output_stamp) {
    Json json = {{kRecordKind, kFormatVersion},
                 {"input", pathToJson(origin.input)},
                 {"series", origin.series},
                 {"input_stamp", origin.input_stamp},
                 {"recipe", Json::parse(origin.recipe_json)},
                 {"side_files_stamp", origin.side_files_stamp},
                 {"side_files", origin.side_files},
                 {"reading", Json::parse(origin.reading_json)},
                 {"output", origin.output},
                 {"compress", origin.compress},
                 {"output_stamp", output_stamp}};
    json.update(recordToJson(record));
    saveWithRows(store.recordOf(item.stem), std::move(json), rows);
  };
  if (made.empty()) return save("");
  store.publish(made, origin.output, batch.settings.overwrite, save);
}

std::ifstream openRows(const Batch& batch, const Item& item) {
  return openRowsIn(Store(batch.settings.folder).recordOf(item.stem));
}

std::string timeNow() {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  const auto day = std::chrono::floor<std::chrono::days>(now);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss time(now - day);
  const auto padded = [](Index number) { return concat(number < 10 ? "0" : "", number); };
  return concat(static_cast<int>(date.year()), "-", padded(static_cast<unsigned>(date.month())), "-",
                padded(static_cast<unsigned>(date.day())), "T", padded(time.hours().count()), ":",
                padded(time.minutes().count()), ":", padded(time.seconds().count()), "Z");
}

}  // namespace lamina::batch
