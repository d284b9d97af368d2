#include "ops/parameter.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

[[noreturn]] void refuseValue(const Parameter& parameter, std::string_view text, std::string_view advice) {
  throw UsageError(concat("'", text, "' is not allowed for ", parameter.name, ". ", advice));
}

std::string describeLimits(const Interval& limits) {
  const bool floor = limits.low > Parameter().limits.low;
  const bool ceiling = limits.high < Parameter().limits.high;
  if (floor && ceiling) return concat(" from ", limits.low, " to ", limits.high);
  if (floor) return concat(" of at least ", limits.low);
  return ceiling ? concat(" of at most ", limits.high) : "";
}

bool within(const Interval& limits, double value) {
  return limits.low <= value && value <= limits.high;
}

std::optional<double> lengthIn(Unit unit, std::string_view text) {
  const std::size_t digits = text.find_last_of("0123456789.") + 1;
  const std::optional<double> number = parseNumber(trim(text.substr(0, digits)));
  const std::optional<Unit> typed = digits == text.size() ? unit : parseUnit(trim(text.substr(digits)));
  if (!number || !typed) return std::nullopt;
  return parseNumber(formatNumber(convertLength(*number, *typed, unit), 12));
}

double numberValue(const Parameter& parameter, std::string_view text) {
  const bool whole = parameter.type == ParameterType::Integer;
  const std::optional<double> number = parameter.unit ? lengthIn(*parameter.unit, text) : parseNumber(text);
  if (!number || !within(parameter.limits, *number) || (whole && *number != std::floor(*number))) {
    const bool comma = !whole && text.find(',') != std::string_view::npos;
    refuseValue(parameter, text,
                concat("Give a ", whole ? "whole " : "", "number", describeLimits(parameter.limits),
                       parameter.unit ? concat(" ", nameOf(*parameter.unit)) : "",
                       comma ? ", with a point as the decimal mark." : "."));
  }
  return *number;
}

Size sizeValue(const Parameter& parameter, std::string_view text) {
  Size size;
  try {
    size = parseSize(text);
  } catch (const UsageError& error) {
    throw UsageError(concat(parameter.name, ": ", error.what()));
  }
  for (int axis = 0; axis < 3; ++axis) {
    // A physical length meets the limits later, when the size of a voxel is known.
    if (size.unit ? size.lengths[axis] < 0 : !within(parameter.limits, size.lengths[axis])) {
      const std::string limits = describeLimits(parameter.limits);
      refuseValue(parameter, text,
                  parameter.size_meaning == SizeMeaning::Factor ? concat("Give factors", limits, ".")
                                                                : concat("Give lengths", limits, " pixels."));
    }
  }
  return size;
}

std::string choiceValue(const Parameter& parameter, std::string_view text) {
  std::string choice = lowerCase(text);
  if (std::ranges::count(parameter.choices, choice) == 0) {
    refuseValue(parameter, text, suggestAmong(text, parameter.choices));
  }
  return choice;
}

bool flagValue(const Parameter& parameter, std::string_view text) {
  const std::string word = lowerCase(text);
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0") return false;
  refuseValue(parameter, text, suggestAmong(text, {"true", "false"}));
}

ImageName imageValue(const Parameter& parameter, std::string_view text) {
  constexpr std::string_view kFile = "file:";
  const bool prefixed = lowerCase(text).starts_with(kFile);
  if (prefixed || parameter.type == ParameterType::File) {
    const std::string_view path = text.substr(prefixed ? kFile.size() : 0);
    if (path.empty()) refuseValue(parameter, text, "Give the path of an image file.");
    return {.path = std::string(path)};
  }
  const std::vector<std::string_view> parts = split(text, ':');
  const std::optional<Index> channel = parts.size() == 2 ? parseInteger(parts[1]) : std::nullopt;
  if (parts[0].empty() || (parts.size() > 1 && channel.value_or(-1) < 0)) {
    refuseValue(parameter, text,
                "Give source or the name of an earlier step, with a channel if you like, as in source:1, or "
                "give file:PATH.");
  }
  return {.step = lowerCase(parts[0]) == "source" ? "source" : std::string(parts[0]), .channel = channel};
}

Interval intervalValue(const Parameter& parameter, std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ',');
  const std::optional<double> low = parseNumber(parts.front());
  const std::optional<double> high = parseNumber(parts.back());
  if (parts.size() != 2 || !low || !high || *low >= *high) {
    refuseValue(parameter, text, "Give LOW,HIGH, with LOW below HIGH.");
  }
  return {*low, *high};
}

Indices indicesValue(const Parameter& parameter, std::string_view text) {
  constexpr std::string_view kAdvice = "Give one index, or START:STOP[:STEP] with a step other than 0.";
  constexpr Index kLargest = Index{1} << 48;
  std::vector<std::optional<Index>> numbers;
  for (const std::string_view part : split(text, ':')) {
    const std::optional<Index> number = parseInteger(part);
    if (number ? *number < -kLargest || *number > kLargest : !trim(part).empty())
      refuseValue(parameter, text, kAdvice);
    numbers.push_back(number);
  }
  const bool single = numbers.size() == 1;
  if (numbers.size() > 3 || (single && !numbers[0])) refuseValue(parameter, text, kAdvice);
  numbers.resize(3);
  if (numbers[2] == 0) refuseValue(parameter, text, kAdvice);
  return {numbers[0], numbers[1], numbers[2].value_or(1), single};
}

std::string textValue(const Parameter& parameter, std::string_view text) {
  try {
    return parameter.spell(text);
  } catch (const UsageError& error) {
    throw UsageError(concat(parameter.name, ": ", error.what()));
  }
}

}  // namespace

std::string_view nameOf(ParameterType type) {
  constexpr std::array kNames = {"number", "integer", "size",     "choice",  "flag",
                                 "image",  "file",    "interval", "indices", "text"};
  return kNames.at(static_cast<std::size_t>(type));
}

Value parseValue(const Parameter& parameter, std::string_view text) {
  text = trim(text);
  // clang-format off
  switch (parameter.type) {
    case ParameterType::Number:
    case ParameterType::Integer: return numberValue(parameter, text);
    case ParameterType::Size:
      if (nearestMatch(text, parameter.choices)) return choiceValue(parameter, text);
      return sizeValue(parameter, text);
    case ParameterType::Choice: return choiceValue(parameter, text);
    case ParameterType::Flag: return flagValue(parameter, text);
    case ParameterType::Image:
    case ParameterType::File: return imageValue(parameter, text);
    case ParameterType::Interval: return intervalValue(parameter, text);
    case ParameterType::Text: return textValue(parameter, text);
    default: return indicesValue(parameter, text);
  }
  // clang-format on
}

std::string formatValue(const Parameter& parameter, const Value& value) {
  if (const auto* number = std::get_if<double>(&value)) return formatNumber(*number);
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "true" : "false";
  if (const auto* size = std::get_if<Size>(&value)) return formatSize(*size);
  if (const auto* interval = std::get_if<Interval>(&value)) return concat(interval->low, ",", interval->high);
  if (const auto* image = std::get_if<ImageName>(&value)) {
    if (image->step.empty()) return concat(parameter.type == ParameterType::File ? "" : "file:", image->path);
    return image->channel ? concat(image->step, ":", *image->channel) : image->step;
  }
  if (const auto* indices = std::get_if<Indices>(&value)) {
    const auto bound = [](std::optional<Index> index) { return index ? concat(*index) : ""; };
    if (indices->single) return bound(indices->start);
    return concat(bound(indices->start), ":", bound(indices->stop),
                  indices->step == 1 ? "" : concat(":", indices->step));
  }
  return std::get<std::string>(value);
}

}  // namespace lamina
