#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

#include "pipeline/batch/record.h"
#include "pipeline/json_values.h"

// What the JSON files of a batch have in common. Each is an object whose first key names its kind and gives
// the version of its format.
namespace lamina::batch {

using Json = nlohmann::ordered_json;

/// Of the files in the hidden folder. The report has a version of its own.
inline constexpr int kFormatVersion = 1;

/// Nothing if `text` is not such an object. Throws Error, naming `source`, for a newer format.
std::optional<Json> parseStored(std::string_view text, const std::string& kind, std::string_view source);
/// Likewise for the first line of a file, which need not exist.
std::optional<Json> readStored(const std::filesystem::path& path, const std::string& kind);

/// One line of JSON and then rows of CSV, in one file so that both appear in one step.
void saveWithRows(const std::filesystem::path& path, Json json, std::string_view rows);
/// The JSON of such a file, as parseStored() gives it. Nothing if rows are missing.
std::optional<Json> readIfWhole(const std::filesystem::path& path, const std::string& kind,
                                std::string_view source);
std::ifstream openRowsIn(const std::filesystem::path& path);

/// A string, or the list of its bytes if it is not UTF-8.
Json pathToJson(const std::filesystem::path& path);
std::filesystem::path pathFromJson(const Json& json);

Json openOptionsToJson(const io::OpenOptions& options);
io::OpenOptions openOptionsFromJson(const Json& json);
Json findingsToJson(const std::vector<Finding>& findings);
std::vector<Finding> findingsFromJson(const Json& json);
Json recordToJson(const Record& record);
Record recordFromJson(const Json& json);

}  // namespace lamina::batch
