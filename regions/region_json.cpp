#include "regions/region_json.h"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"

namespace lamina::regions {
namespace {

using Json = nlohmann::json;

constexpr std::array kPins = {std::pair{"z", &Region::z}, std::pair{"t", &Region::t},
                              std::pair{"c", &Region::c}};

Json jsonOf(const Region& region) {
  Json json = {{"kind", nameOf(region.kind)}, {"name", region.name}};
  for (const Path& path : region.paths) {
    Json& entry = json["paths"].emplace_back();
    for (const Point& point : path) {
      entry["y"].push_back(point.y);
      entry["x"].push_back(point.x);
    }
  }
  if (region.width != 1) json["width"] = region.width;
  for (const auto& [key, pin] : kPins) {
    if (const std::optional<Index>& index = region.*pin) json[key] = *index;
  }
  if (region.colour) json["colour"] = {region.colour->red, region.colour->green, region.colour->blue};
  return json;
}

const Json& member(const Json& object, const char* key, Json::value_t type) {
  const auto found = object.find(key);
  if (found == object.end() || found->type() != type)
    throw Error(concat("it has no ", Json(type).type_name(), " \"", key, "\""));
  return *found;
}

/// It may be in quotes.
std::optional<double> numberIn(const Json& json) {
  if (json.is_number()) return json.get<double>();
  return json.is_string() ? parseNumber(trim(json.get<std::string>())) : std::nullopt;
}

Index wholeNumber(const Json& json, const char* key, Index most) {
  const double value = numberIn(json).value_or(-1);
  if (value < 0 || value > static_cast<double>(most) || value != std::floor(value))
    throw Error(concat("\"", key, "\" takes whole numbers from 0 to ", most));
  return static_cast<Index>(value);
}

Path pathOf(const Json& json) {
  const Json& ys = member(json, "y", Json::value_t::array);
  const Json& xs = member(json, "x", Json::value_t::array);
  if (ys.size() != xs.size()) throw Error(R"(its "y" and "x" differ in length)");
  Path path;
  for (std::size_t i = 0; i < ys.size(); ++i) {
    const std::optional<double> y = numberIn(ys[i]);
    const std::optional<double> x = numberIn(xs[i]);
    if (!y || !x) throw Error("a coordinate is not a number");
    path.push_back({*y, *x});
  }
  return path;
}

Region regionOf(const Json& json) {
  const auto name = member(json, "kind", Json::value_t::string).get<std::string>();
  const std::optional<Kind> kind = parseKind(name);
  if (!kind) throw Error(concat("there is no kind of region '", name, "'"));
  Region region{*kind};
  for (const Json& path : member(json, "paths", Json::value_t::array)) region.paths.push_back(pathOf(path));
  if (json.contains("name")) region.name = member(json, "name", Json::value_t::string).get<std::string>();
  if (json.contains("width"))
    region.width = static_cast<int>(wholeNumber(json["width"], "width", kWidestLine));
  for (const auto& [key, pin] : kPins) {
    if (json.contains(key)) region.*pin = wholeNumber(json[key], key, INT32_MAX);
  }
  if (json.contains("colour")) {
    const Json& colour = member(json, "colour", Json::value_t::array);
    if (colour.size() != 3) throw Error("its colour is not red, green and blue");
    const auto part = [&](int i) { return static_cast<std::uint8_t>(wholeNumber(colour[i], "colour", 255)); };
    region.colour = {part(0), part(1), part(2)};
  }
  if (const std::string flaw = flawOf(region); !flaw.empty()) throw Error(flaw);
  return region;
}

}  // namespace

std::string regionsToJson(const Regions& regions) {
  Json json = Json::array();
  for (const Region& region : regions) json.push_back(jsonOf(region));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Regions regionsFromJson(std::string_view json) {
  const Json parsed = Json::parse(json, nullptr, false);
  if (!parsed.is_array()) throw Error("The regions are not a JSON array.");
  Regions regions;
  for (const Json& entry : parsed) {
    try {
      regions.push_back(regionOf(entry));
    } catch (const Error& error) {
      throw Error(concat("Region ", regions.size() + 1, " is damaged: ", error.what(), "."));
    }
  }
  return regions;
}

}  // namespace lamina::regions
