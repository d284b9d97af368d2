#include "pipeline/recipe_json.h"

#include <nlohmann/json.hpp>

#include "core/error.h"
#include "core/text.h"
#include "ops/operation.h"
#include "pipeline/json_text.h"
#include "pipeline/step_settings.h"

namespace lamina {
namespace {

using Json = nlohmann::json;

constexpr int kRecipeVersion = 1;

std::string jsonString(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string stepToJson(const Step& step) {
  const Operation& operation = findOperation(step.op);
  const ArgumentTexts texts = operation.format(operation.parse(step.arguments));
  std::string json = "{\"op\": " + jsonString(operation.name);
  const auto add = [&json](std::string_view key, const std::string& value) {
    json += concat(", ", jsonString(key), ": ", value);
  };
  for (const Parameter& parameter : operation.parameters) {
    const auto text = texts.find(parameter.name);
    if (text == texts.end()) continue;
    const bool bare = parameter.type == ParameterType::Number || parameter.type == ParameterType::Integer ||
                      parameter.type == ParameterType::Flag;
    add(parameter.name == "op" ? kKeyOfOpParameter : parameter.name,
        bare ? text->second : jsonString(text->second));
  }
  if (!step.from.empty()) add("from", jsonString(step.from));
  if (!step.channels.empty()) add("channels", concat("[", formatChannels(step.channels), "]"));
  if (!step.name.empty()) add("as", jsonString(step.name));
  if (!step.enabled) add("enabled", "false");
  return json + "}";
}

const Json* findMember(const Json& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (auto member = object.begin(); member != object.end(); ++member) {
    if (lowerCase(member.key()) == key) return &*member;
  }
  return nullptr;
}

std::string scalarText(std::string_view key, const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return formatNumber(value.get<double>());
  if (value.is_number() || value.is_boolean()) return value.dump();
  throw UsageError(concat("\"", key, "\" must be a number, a string, true, false or a list of numbers."));
}

/// As it would be typed in a step.
std::string settingText(std::string_view key, const Json& value) {
  if (!value.is_array()) return scalarText(key, value);
  std::vector<std::string> parts;
  for (const Json& part : value) parts.push_back(scalarText(key, part));
  return join(parts, ",");
}

Step stepFromJson(const Json& object) {
  const Json* op = findMember(object, "op");
  if (op == nullptr || !op->is_string()) {
    throw UsageError(R"(A step names its operation with "op", as in {"op": "gaussian", "sigma": 2}.)");
  }
  StepSettings settings;
  for (auto member = object.begin(); member != object.end(); ++member) {
    if (&*member == op) continue;
    const std::string& key = member.key();
    settings.emplace_back(lowerCase(key) == kKeyOfOpParameter ? "op" : key, settingText(key, *member));
  }
  return makeStep(op->get<std::string>(), settings);
}

void checkVersion(const Json& document) {
  const Json* member = findMember(document, "lamina_recipe");
  if (member == nullptr) {
    throw UsageError(R"(This is not a Lamina recipe, which reads {"lamina_recipe": 1, "steps": [...]}.)");
  }
  const std::string version = scalarText("lamina_recipe", *member);
  const double number = parseNumber(version).value_or(0);
  if (number > kRecipeVersion) {
    throw UsageError(concat("The recipe has format version ", version,
                            ", and Lamina " LAMINA_VERSION " reads up to ", "version ", kRecipeVersion,
                            ". Open it with a newer Lamina."));
  }
  if (number != kRecipeVersion) {
    throw UsageError(concat("\"lamina_recipe\" cannot be ", version, ". Allowed: ", kRecipeVersion, "."));
  }
}

}  // namespace

std::string writeStepsJson(const Recipe& recipe) {
  std::string steps;
  for (const Step& step : recipe.steps) steps += concat(steps.empty() ? "" : ",", "\n  ", stepToJson(step));
  return concat("[", steps, "\n]");
}

std::string writeRecipeJson(const Recipe& recipe) {
  return concat("{\"lamina_recipe\": ", kRecipeVersion, ", \"steps\": ", writeStepsJson(recipe), "}\n");
}

Recipe readRecipeJson(std::string_view bytes) {
  const Json document = parseJsonText(bytes, "recipe");
  checkVersion(document);
  for (auto member = document.begin(); member != document.end(); ++member) {
    const std::string key = lowerCase(member.key());
    if (key == "lamina_recipe" || key == "steps") continue;
    throw UsageError(
        concat("A recipe has no key '", member.key(), "'. ", suggestAmong(key, {"lamina_recipe", "steps"})));
  }
  const Json* steps = findMember(document, "steps");
  const Json none;
  return readStepsJson(steps == nullptr ? none : *steps);
}

Recipe readStepsJson(const nlohmann::json& steps) {
  if (!steps.is_array()) throw UsageError(R"(The recipe needs a list of "steps": [...].)");

  Recipe recipe;
  for (const Json& step : steps) {
    try {
      recipe.steps.push_back(stepFromJson(step));
    } catch (const UsageError& error) {
      throw UsageError(concat("Step ", recipe.steps.size() + 1, ": ", error.what()));
    }
  }
  checkRecipe(recipe);
  return recipe;
}

}  // namespace lamina
