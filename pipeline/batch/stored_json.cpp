#include "pipeline/batch/stored_json.h"

#include <fstream>
#include <limits>

#include "core/text.h"
#include "io/atomic_file.h"
#include "io/encoding.h"
#include "io/utf8_path.h"

namespace lamina::batch {
namespace {

std::string firstLineOf(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  return line;
}

}  // namespace

std::optional<Json> parseStored(std::string_view text, const std::string& kind, std::string_view source) {
  Json json = Json::parse(text, nullptr, false);
  if (!json.is_object() || !json.contains(kind) || !json[kind].is_number_integer()) return std::nullopt;
  if (json[kind] > kFormatVersion) {
    throw Error(concat(source, " was written by a newer Lamina than " LAMINA_VERSION
                               ". Use that version, or another output folder."));
  }
  return json;
}

std::optional<Json> readStored(const std::filesystem::path& path, const std::string& kind) {
  return parseStored(firstLineOf(path), kind, io::toUtf8(path));
}

void saveWithRows(const std::filesystem::path& path, Json json, std::string_view rows) {
  json["rows_bytes"] = rows.size();
  io::AtomicFile file(path, true);
  file.append(jsonText(json));
  file.append(rows);
  file.commit();
}

std::optional<Json> readIfWhole(const std::filesystem::path& path, const std::string& kind,
                                std::string_view source) {
  const std::string line = firstLineOf(path);
  std::optional<Json> json = parseStored(line, kind, source);
  std::error_code ignored;
  if (json && json->value("rows_bytes", Json()) != file_size(path, ignored) - line.size() - 1) json.reset();
  return json;
}

std::ifstream openRowsIn(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  return file;
}

Json pathToJson(const std::filesystem::path& path) {
  const std::string text = io::toUtf8(path);
  return io::asUtf8(text) == text ? Json(text) : Json(std::vector<unsigned char>(text.begin(), text.end()));
}

std::filesystem::path pathFromJson(const Json& json) {
  if (json.is_string()) return io::pathFromUtf8(json.get<std::string>());
  std::string text;
  for (const Json& byte : json) text += static_cast<char>(byte.get<int>());
  return io::pathFromUtf8(text);
}

Json openOptionsToJson(const io::OpenOptions& options) {
  return {{"axes", textOrNull(options.axes)},
          {"spacing", options.spacing ? Json(formatSize(*options.spacing)) : Json()},
          {"interval_s", options.interval_s ? Json(*options.interval_s) : Json()},
          {"raw", options.raw ? Json(io::formatRawFormat(*options.raw)) : Json()},
          {"allow_partial", options.allow_partial}};
}

io::OpenOptions openOptionsFromJson(const Json& json) {
  io::OpenOptions options{.allow_partial = json.at("allow_partial")};
  if (json.at("axes").is_string()) options.axes = json.at("axes");
  if (json.at("spacing").is_string()) options.spacing = parseSize(json.at("spacing").get<std::string>());
  if (json.at("interval_s").is_number()) options.interval_s = json.at("interval_s").get<double>();
  if (json.at("raw").is_string()) options.raw = io::parseRawFormat(json.at("raw").get<std::string>());
  return options;
}

Json findingsToJson(const std::vector<Finding>& findings) {
  Json json = Json::array();
  for (const auto& [name, t, c, value] : findings) {
    json.push_back(
        {{"name", name}, {"t", valueOrNull(t)}, {"c", valueOrNull(c)}, {"value", jsonNumber(value)}});
  }
  return json;
}

std::vector<Finding> findingsFromJson(const Json& json) {
  const auto index = [](const Json& at) { return at.is_null() ? std::optional<Index>() : at.get<Index>(); };
  std::vector<Finding> findings;
  for (const Json& finding : json) {
    const Json& value = finding.at("value");
    findings.push_back({finding.at("name"), index(finding.at("t")), index(finding.at("c")),
                        value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>()});
  }
  return findings;
}

Json recordToJson(const Record& record) {
  return {{"failure", record.failure},
          {"warnings", record.warnings},
          {"version", record.version},
          {"device", record.device},
          {"device_description", record.device_description},
          {"finished", record.finished},
          {"seconds", record.seconds},
          {"values", findingsToJson(record.findings)},
          {"columns", record.columns},
          {"rows", record.rows},
          {"unit", record.unit},
          {"flat", record.flat},
          {"input_warning", record.input_warning}};
}

Record recordFromJson(const Json& json) {
  return {json.at("failure"),
          json.at("warnings"),
          json.at("version"),
          json.at("device"),
          json.at("device_description"),
          json.at("finished"),
          json.at("seconds"),
          findingsFromJson(json.at("values")),
          json.at("columns"),
          json.at("rows"),
          json.at("unit"),
          json.at("flat"),
          json.at("input_warning")};
}

}  // namespace lamina::batch
