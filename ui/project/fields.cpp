#include "ui/project/fields.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"

namespace lamina::ui {
namespace {

/// Sums of such indices do not overflow.
constexpr double kGreatestIndex = 1e15;

/// As it was typed, without quotes. Empty for a list or an object.
std::string wordIn(const nlohmann::json& member) {
  if (member.is_structured()) return {};
  return member.is_string() ? std::string(trim(member.get<std::string>())) : member.dump();
}

std::string notThat(const nlohmann::json& member) {
  return member.is_structured() ? "" : concat(", not '", wordIn(member), "'");
}

std::vector<const nlohmann::json*> itemsIn(const nlohmann::json& member) {
  if (!member.is_array()) return {&member};
  std::vector<const nlohmann::json*> items;
  for (const nlohmann::json& item : member) items.push_back(&item);
  return items;
}

}  // namespace

void Fields::read(const nlohmann::json& object, const std::string& place, const Description& description) {
  if (!object.is_object()) throw UsageError(concat("\"", place, "\" must be an object, in { and }."));
  Fields fields;
  fields.from_ = &object;
  fields.place_ = place;
  description(fields);
  for (auto member = object.begin(); member != object.end(); ++member) {
    const std::string key = lowerCase(member.key());
    if (std::ranges::find(fields.known_, key) != fields.known_.end()) continue;
    throw UsageError(
        concat("There is no key \"", fields.placeOf(member.key()), "\". ", suggestAmong(key, fields.known_)));
  }
}

nlohmann::json Fields::write(const Description& description) {
  nlohmann::json object = nlohmann::json::object();
  Fields fields;
  fields.to_ = &object;
  description(fields);
  return object;
}

const nlohmann::json* Fields::take(const char* key) {
  if (!reading()) return nullptr;
  known_.emplace_back(key);
  for (auto member = from_->begin(); member != from_->end(); ++member) {
    if (lowerCase(member.key()) == key && !member->is_null()) return &*member;
  }
  return nullptr;
}

std::string Fields::placeOf(std::string_view key) const {
  return concat(place_, place_.empty() ? "" : ".", key);
}

void Fields::refuse(const char* key, const std::string& what) const {
  throw UsageError(concat("\"", placeOf(key), "\" ", what, "."));
}

void Fields::flag(const char* key, bool& value) {
  if (!reading()) (*to_)[key] = value;
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  const std::string word = lowerCase(wordIn(*member));
  if (word != "true" && word != "false") refuse(key, "must be true or false" + notThat(*member));
  value = word == "true";
}

void Fields::number(const char* key, std::optional<double>& value, double least, double most) {
  // What is written can always be read.
  if (!reading() && value && !std::isnan(*value)) (*to_)[key] = std::clamp(*value, least, most);
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  value = parseNumber(wordIn(*member));
  if (!value) refuse(key, "must be a number such as 1.5" + notThat(*member));
  if (*value < least || *value > most)
    refuse(key, concat("must be from ", least, " to ", most, notThat(*member)));
}

void Fields::number(const char* key, double& value, double least, double most) {
  std::optional<double> given = value;
  number(key, given, least, most);
  value = given.value_or(value);
}

Index Fields::indexIn(const nlohmann::json& member, const char* key, Index least) const {
  const double value = parseNumber(wordIn(member)).value_or(0.5);
  if (value != std::floor(value) || value < static_cast<double>(least) || value > kGreatestIndex)
    refuse(key, concat("must be a whole number from ", least, notThat(member)));
  return static_cast<Index>(value);
}

void Fields::index(const char* key, Index& value, Index least) {
  if (!reading()) (*to_)[key] = std::max(value, least);
  if (const nlohmann::json* member = take(key)) value = indexIn(*member, key, least);
}

void Fields::index(const char* key, std::optional<Index>& value) {
  if (!reading() && value) (*to_)[key] = std::max<Index>(*value, 0);
  if (const nlohmann::json* member = take(key)) value = indexIn(*member, key, 0);
}

void Fields::indices(const char* key, std::vector<Index>& values) {
  if (!reading() && !values.empty()) (*to_)[key] = values;
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  values.clear();
  for (const nlohmann::json* item : itemsIn(*member)) values.push_back(indexIn(*item, key, 0));
}

void Fields::text(const char* key, std::string& value) {
  if (!reading() && !value.empty()) (*to_)[key] = value;
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  if (member->is_structured()) refuse(key, "must be text, in quotes");
  value = member->is_string() ? member->get<std::string>() : member->dump();
}

void Fields::texts(const char* key, std::vector<std::string>& values) {
  if (!reading() && !values.empty()) (*to_)[key] = values;
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  values.clear();
  for (const nlohmann::json* item : itemsIn(*member)) {
    if (!item->is_string() || wordIn(*item).empty()) refuse(key, "must be a list of names, each in quotes");
    values.push_back(item->get<std::string>());
  }
}

std::size_t Fields::choose(const char* key, std::size_t chosen, std::span<const std::string_view> names) {
  if (!reading()) (*to_)[key] = names[chosen];
  const nlohmann::json* member = take(key);
  if (member == nullptr) return chosen;
  const std::string word = lowerCase(wordIn(*member));
  if (const auto found = std::ranges::find(names, word); found != names.end()) return found - names.begin();
  throw UsageError(concat("\"", placeOf(key), "\" cannot be '", word, "'. ",
                          suggestAmong(word, std::vector<std::string>(names.begin(), names.end()))));
}

bool Fields::object(const char* key, const Description& description) {
  if (!reading()) {
    (*to_)[key] = write(description);
    return true;
  }
  const nlohmann::json* member = take(key);
  if (member != nullptr) read(*member, placeOf(key), description);
  return member != nullptr;
}

void Fields::objects(const char* key, std::size_t count, const std::function<void(std::size_t)>& resize,
                     const std::function<void(Fields&, std::size_t)>& describe) {
  for (std::size_t i = 0; !reading() && i < count; ++i)
    (*to_)[key].push_back(write([&](Fields& fields) { describe(fields, i); }));
  const nlohmann::json* member = take(key);
  if (member == nullptr) return;
  const std::vector<const nlohmann::json*> items = itemsIn(*member);
  resize(items.size());
  for (std::size_t i = 0; i < items.size(); ++i)
    read(*items[i], concat(placeOf(key), "[", i, "]"), [&](Fields& fields) { describe(fields, i); });
}

}  // namespace lamina::ui
