#include "io/tiff/json_fields.h"

#include <nlohmann/json.hpp>

#include "core/text.h"

namespace lamina::io::tiff {

JsonFields::JsonFields(std::string_view json) {
  constexpr std::size_t kLongest = std::size_t{2} << 20;
  if (json.size() > kLongest) return;
  const nlohmann::json object = nlohmann::json::parse(json, nullptr, false);
  if (!object.is_object()) return;
  for (const auto& field : object.items()) {
    // Iterating over a lone value gives that value.
    for (const nlohmann::json& value : field.value()) {
      if (value.is_string()) fields_[field.key()].push_back(value.get<std::string>());
      if (value.is_number_integer()) fields_[field.key()].push_back(concat(value.get<std::int64_t>()));
      if (value.is_number_float()) fields_[field.key()].push_back(concat(value.get<double>()));
      if (value.is_boolean()) fields_[field.key()].emplace_back(value.get<bool>() ? "true" : "false");
    }
  }
}

std::vector<std::string> JsonFields::list(const std::string& key) const {
  const auto field = fields_.find(key);
  return field == fields_.end() ? std::vector<std::string>() : field->second;
}

std::string JsonFields::text(const std::string& key) const {
  const std::vector<std::string> values = list(key);
  return values.size() == 1 ? values[0] : "";
}

std::optional<double> JsonFields::number(const std::string& key) const {
  return parseNumber(text(key));
}

}  // namespace lamina::io::tiff
