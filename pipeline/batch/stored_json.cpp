#include "pipeline/batch/stored_json.h"

#include <fstream>
#include <limits>

#include "core/text.h"
#include "io/encoding.h"
#include "io/utf8_path.h"
#include "pipeline/json_values.h"

namespace lamina::batch {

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
  std::ifstream file(path, std::ios::binary);
  std::string line;
  std::getline(file, line);
  return parseStored(line, kind, io::toUtf8(path));
}

std::string jsonText(const Json& json, bool indented) {
  return json.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace) + '\n';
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
  return {{"axes", options.axes.empty() ? Json() : Json(options.axes)},
          {"spacing", options.spacing ? Json(formatSize(*options.spacing)) : Json()},
          {"raw", options.raw ? Json(io::formatRawFormat(*options.raw)) : Json()},
          {"allow_partial", options.allow_partial}};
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

}  // namespace lamina::batch
