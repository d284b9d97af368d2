#include "ui/recipe/step_text.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/step_settings.h"
#include "ui/forms/argument_rules.h"
#include "ui/recipe/step_names.h"

namespace lamina::ui {
namespace {

constexpr std::string_view kDot = " · ";

/// Empty for a flag that is off, and for all of an axis.
std::string describeArgument(const Parameter& parameter, const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? parameter.name : "";
  if (value == Value(Indices{})) return "";
  if (const auto* choice = std::get_if<std::string>(&value)) {
    // A word speaks for itself, and a number does not.
    const bool is_word = choice->empty() || (parameter.type != ParameterType::Text && !parseNumber(*choice));
    return is_word ? *choice : concat(parameter.name, " ", *choice);
  }
  if (const auto* size = std::get_if<Size>(&value)) {
    if (parameter.size_meaning == SizeMeaning::Factor) return concat(parameter.name, " ", formatSize(*size));
    Zyx<double> lengths = size->lengths;
    if (parameter.size_meaning == SizeMeaning::WithinSlice && lengths.y == lengths.x) lengths.z = lengths.x;
    return concat(parameter.name, " ", formatSize({lengths}), " ", size->unit ? symbolOf(*size->unit) : "px");
  }
  if (const auto* image = std::get_if<ImageName>(&value); image != nullptr && image->step.empty()) {
    return concat(parameter.name, " ", io::toUtf8(io::pathFromUtf8(image->path).filename()));
  }
  return concat(parameter.name, " ", formatValue(parameter, value));
}

}  // namespace

std::string describeSettings(const Step& step) {
  std::vector<std::string> parts;
  // First, since it tells two such steps apart, and a long line loses its end.
  if (!step.channels.empty()) {
    parts.push_back((step.channels.size() == 1 ? "channel " : "channels ") + formatChannels(step.channels));
  }
  const Operation& operation = operationOf(step);
  for (const Parameter& parameter : operation.parameters) {
    const std::optional<Value> value = valueOf(parameter, step.arguments);
    if (value && isInUse(operation, parameter, step.arguments)) {
      parts.push_back(describeArgument(parameter, *value));
    }
  }
  if (!step.from.empty()) parts.push_back("from " + step.from);
  if (!step.name.empty()) parts.push_back("as " + step.name);
  std::erase(parts, "");
  return join(parts, kDot);
}

std::string describeValues(const StepStatus& status) {
  std::vector<std::string> parts;
  parts.reserve(status.values.size());
  for (const auto& [name, value] : status.values) {
    const bool whole = value == std::round(value);
    parts.push_back(concat(name, " ", whole ? formatNumber(value) : formatNumber(value, 6)));
    std::ranges::replace(parts.back(), '_', ' ');
  }
  return join(parts, kDot);
}

std::string describeCount(std::size_t count, std::string_view noun) {
  std::string digits = concat(count);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return noun.empty() ? digits : concat(digits, " ", noun, count == 1 ? "" : "s");
}

std::string describeObjects(const StepStatus& status) {
  std::vector<std::string> parts;
  if (status.objects) parts.push_back(describeCount(static_cast<std::size_t>(*status.objects), "object"));
  if (status.foreground) {
    parts.push_back(concat(formatNumber(*status.foreground * 100, 3),
                           status.after_omission ? "% of the whole volume" : "% foreground"));
  }
  return join(parts, kDot);
}

std::string describeSeconds(double seconds) {
  if (seconds < 1e-4) return "< 0.1 ms";
  if (seconds < 0.01) return concat(std::round(seconds * 1e4) / 10, " ms");
  if (seconds < 0.9995) return concat(std::round(seconds * 1e3), " ms");
  if (seconds < 59.95) return concat(std::round(seconds * 10) / 10, " s");
  const Index whole = std::llround(seconds);
  return concat(whole / 60, " min ", whole % 60, " s");
}

std::string describeProblem(const Recipe& recipe, int index) {
  try {
    const Step& step = recipe.steps.at(index);
    findOperation(step.op).parse(step.arguments);
  } catch (const UsageError& error) {
    return error.what();
  }
  return brokenReference(recipe, index);
}

}  // namespace lamina::ui
