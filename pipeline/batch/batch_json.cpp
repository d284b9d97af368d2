#include "core/text.h"
#include "pipeline/batch/batch.h"
#include "pipeline/batch/stored_json.h"
#include "pipeline/recipe_json.h"

namespace lamina::batch {
namespace {

constexpr const char* kPlanKind = "lamina_batch_plan";

Batch batchOf(const Json& json) {
  Batch batch{{readRecipeJson(json.at("recipe").dump()), openOptionsFromJson(json.at("reading")),
               pathFromJson(json.at("folder")), json.at("suffix"), json.at("compress"), json.at("overwrite")},
              json.at("side_files_stamp")};
  batch.settings.open.verify = json.at("verify");
  for (const Json& item : json.at("items")) {
    batch.items.push_back({item.at("name"), pathFromJson(item.at("input")), item.at("series"),
                           item.at("series_count"), item.at("series_name"), item.at("stem"), item.at("stamp"),
                           item.at("voxels"), item.at("failure"), item.at("due")});
  }
  for (const Json& skipped : json.at("skipped"))
    batch.skipped.push_back({skipped.at("name"), skipped.at("reason")});
  json.at("notes").get_to(batch.notes);
  return batch;
}

}  // namespace

std::string batchToJson(const Batch& batch) {
  const Settings& settings = batch.settings;
  Json items = Json::array();
  for (const Item& item : batch.items) {
    items.push_back({{"name", item.name},
                     {"input", pathToJson(item.input)},
                     {"series", item.series},
                     {"series_count", item.series_count},
                     {"series_name", item.series_name},
                     {"stem", item.stem},
                     {"stamp", item.stamp},
                     {"voxels", item.voxels},
                     {"failure", item.failure},
                     {"due", item.due}});
  }
  Json skipped = Json::array();
  for (const auto& [name, reason] : batch.skipped) skipped.push_back({{"name", name}, {"reason", reason}});
  return jsonText({{kPlanKind, kFormatVersion},
                   {"recipe", Json::parse(writeRecipeJson(settings.recipe))},
                   {"reading", openOptionsToJson(settings.open)},
                   {"verify", settings.open.verify},
                   {"folder", pathToJson(settings.folder)},
                   {"suffix", settings.suffix},
                   {"compress", settings.compress},
                   {"overwrite", settings.overwrite},
                   {"side_files_stamp", batch.side_files_stamp},
                   {"items", std::move(items)},
                   {"skipped", std::move(skipped)},
                   {"notes", batch.notes}});
}

Batch batchFromJson(std::string_view text) {
  constexpr std::string_view kDamaged = "The plan of the batch is damaged. Start the batch again.";
  const std::optional<Json> json = parseStored(text, kPlanKind, "The plan of the batch");
  if (!json) throw Error(std::string(kDamaged));
  try {
    return batchOf(*json);
  } catch (const Json::exception&) {
    throw Error(std::string(kDamaged));
  }
}

}  // namespace lamina::batch
