#include "ui/forms/argument_rules.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ui/forms/slider_scale.h"
#include "ui/recipe/step_names.h"

namespace lamina::ui {
namespace {

/// Limits that are further apart than this only keep nonsense out, and would make a useless slider.
constexpr double kWidestUsefulLimits = 1000;

ArgumentTexts suggestionsFor(const Operation& operation, const StepStatus& status) {
  return operation.suggest != nullptr && status.input ? operation.suggest(*status.input) : ArgumentTexts();
}

double startingNumber(const Parameter& parameter, const StepStatus& status) {
  double number = 1;
  if (const std::optional<Interval> range = sliderRange(parameter, status); range && parameter.grey_level) {
    const double middle = range->low / 2 + range->high / 2;
    const bool whole = status.input && !isFloat(status.input->type);
    number = whole ? std::round(middle) : rounded(middle, 4);
    // Going from an automatic level to a typed one begins at the level that was found.
    for (const auto& [name, found] : status.values) {
      if (name == "threshold" && std::isfinite(found)) number = found;
    }
  } else if (range) {
    number = std::clamp(number, range->low, range->high);
  }
  if (parameter.type == ParameterType::Integer) number = std::round(number);
  return std::clamp(number, parameter.limits.low, parameter.limits.high);
}

}  // namespace

const Operation& operationOf(const Step& step) {
  static const Operation kUnknown{.title = "Unknown step"};
  const auto found = std::ranges::find(operations(), step.op, &Operation::name);
  return found == operations().end() ? kUnknown : *found;
}

std::optional<Value> valueOf(const Parameter& parameter, const ArgumentTexts& arguments) {
  const auto given = arguments.find(parameter.name);
  const std::string& text = given == arguments.end() ? parameter.default_text : given->second;
  if (text.empty()) return std::nullopt;
  try {
    return parseValue(parameter, text);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

std::vector<const Parameter*> alternativesTo(const Operation& operation, const Parameter& parameter) {
  std::vector<const Parameter*> alternatives;
  for (const Parameter& other : operation.parameters) {
    if (other.instead_of == parameter.name) alternatives.push_back(&other);
  }
  return alternatives;
}

bool isRelevant(const Operation& operation, const Parameter& parameter, const ArgumentTexts& arguments) {
  if (parameter.depends_on.empty()) return true;
  const Parameter& choice = operation.parameter(parameter.depends_on);
  const std::optional<Value> value = valueOf(choice, arguments);
  return value && isInUse(operation, choice, arguments) &&
         std::ranges::count(parameter.only_for, formatValue(choice, *value)) > 0;
}

bool isInUse(const Operation& operation, const Parameter& parameter, const ArgumentTexts& arguments) {
  const bool is_alternative = !parameter.instead_of.empty();
  const Parameter& usual = is_alternative ? operation.parameter(parameter.instead_of) : parameter;
  const bool replaced = std::ranges::any_of(alternativesTo(operation, usual), [&](const Parameter* other) {
    return arguments.contains(other->name);
  });
  return replaced == is_alternative && isRelevant(operation, parameter, arguments);
}

bool hasDepthSwitch(const Parameter& parameter) {
  return parameter.type == ParameterType::Size &&
         (parameter.size_meaning == SizeMeaning::Reach || parameter.size_meaning == SizeMeaning::Factor);
}

std::optional<Interval> sliderRange(const Parameter& parameter, const StepStatus& status) {
  std::optional<Interval> range = parameter.slider;
  if (parameter.picks_channel && status.input) {
    if (status.input->shape.c == 1) return std::nullopt;
    range = Interval{0, static_cast<double>(status.input->shape.c - 1)};
  }
  if (parameter.grey_level) {
    const std::optional<Interval>& values = status.input_range;
    if (values && values->low < values->high && std::isfinite(values->high - values->low)) {
      range = values;
    } else if (!range) {
      range = status.input && !isFloat(status.input->type) ? limitsOf(status.input->type) : Interval{0, 1};
    }
  }
  const auto [least, greatest] = parameter.limits;
  if (!range) return greatest - least <= kWidestUsefulLimits ? std::optional(parameter.limits) : std::nullopt;
  return Interval{std::clamp(range->low, least, greatest), std::clamp(range->high, least, greatest)};
}

std::string startingText(const Operation& operation, const Parameter& parameter, const StepStatus& status) {
  const ArgumentTexts suggestions = suggestionsFor(operation, status);
  if (const auto found = suggestions.find(parameter.name); found != suggestions.end()) return found->second;
  if (!parameter.default_text.empty()) return parameter.default_text;
  switch (parameter.type) {
    case ParameterType::Number:
    case ParameterType::Integer:
    case ParameterType::Size:
      return formatNumber(startingNumber(parameter, status));
    case ParameterType::Choice:
      return parameter.choices.front();
    case ParameterType::Flag:
      return "false";
    case ParameterType::Image:
      return std::string(kSourceName);
    case ParameterType::Interval:
      return formatValue(parameter, sliderRange(parameter, status).value_or(Interval{0, 1}));
    case ParameterType::Indices:
      return ":";
    case ParameterType::File:
    case ParameterType::Text:
      break;
  }
  return {};
}

std::string describeGuesses(const Operation& operation, const ArgumentTexts& arguments,
                            const StepStatus& status) {
  if (operation.guess_note.empty() || !status.input) return {};
  const ArgumentTexts guesses = suggestionsFor(operation, status);
  std::vector<std::string> labels;
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.required && isInUse(operation, parameter, arguments) &&
        valueOf(parameter, arguments) == valueOf(parameter, guesses))
      labels.push_back(parameter.label);
  }
  return labels.empty() ? "" : concat(join(labels, ", "), ": ", operation.guess_note);
}

ArgumentTexts startingArguments(const Operation& operation, const StepStatus& status,
                                const std::string& other_name) {
  ArgumentTexts arguments = suggestionsFor(operation, status);
  if (const auto preset = operation.presets.find(other_name); preset != operation.presets.end()) {
    for (const auto& [name, text] : preset->second)
      arguments[name] =
          text == kStartingValue ? startingText(operation, operation.parameter(name), status) : text;
    std::erase_if(arguments, [](const auto& argument) { return argument.second.empty(); });
    for (const Parameter& parameter : operation.parameters) {
      if (!isInUse(operation, parameter, arguments)) arguments.erase(parameter.name);
    }
  }
  for (const Parameter& parameter : operation.parameters) {
    const bool needed = parameter.required || !alternativesTo(operation, parameter).empty();
    if (!needed || !isInUse(operation, parameter, arguments) || valueOf(parameter, arguments)) continue;
    const std::string text = startingText(operation, parameter, status);
    if (!text.empty()) arguments[parameter.name] = text;
  }
  return arguments;
}

}  // namespace lamina::ui
