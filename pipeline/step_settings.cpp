#include "pipeline/step_settings.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "ops/operation.h"

namespace lamina {
namespace {

std::vector<Index> parseChannels(std::string_view text) {
  std::vector<Index> channels;
  if (trim(text).empty()) return channels;
  for (const std::string_view part : split(text, ',')) {
    const std::optional<Index> channel = parseInteger(part);
    if (!channel || *channel < 0) {
      throw UsageError(concat("channels cannot be '", text, "'. Give numbers from 0, as in channels=0,2."));
    }
    channels.push_back(*channel);
  }
  return channels;
}

std::vector<std::string> keysOf(const Operation& operation) {
  std::vector<std::string> keys;
  keys.reserve(operation.parameters.size());
  for (const Parameter& parameter : operation.parameters) keys.push_back(parameter.name);
  keys.insert(keys.end(), {"as", "from", "channels", "enabled"});
  return keys;
}

}  // namespace

Step makeStep(std::string_view op, const StepSettings& settings) {
  const Operation& operation = findOperation(op);
  const std::vector<std::string> keys = keysOf(operation);
  Step step{.op = operation.name};
  std::set<std::string> given;
  for (const auto& [typed_key, value] : settings) {
    const std::string key = lowerCase(trim(typed_key));
    if (std::ranges::find(keys, key) == keys.end()) {
      throw UsageError(
          concat(operation.name, " has no parameter '", typed_key, "'. ", suggestAmong(key, keys)));
    }
    if (!given.insert(key).second) throw UsageError(concat(key, " is given twice. Keep one."));

    if (key == "as") {
      step.name = trim(value);
    } else if (key == "from") {
      step.from = lowerCase(trim(value)) == "source" ? "source" : trim(value);
    } else if (key == "channels") {
      step.channels = parseChannels(value);
    } else if (key == "enabled") {
      step.enabled = std::get<bool>(parseValue({.name = key, .type = ParameterType::Flag}, value));
    } else {
      step.arguments[key] = value;
    }
  }
  return step;
}

std::string formatChannels(const std::vector<Index>& channels) {
  std::string text;
  for (const Index channel : channels) text += concat(text.empty() ? "" : ",", channel);
  return text;
}

}  // namespace lamina
