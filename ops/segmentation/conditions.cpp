#include "ops/segmentation/conditions.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

/// In the order of Condition::Comparison, which has a longer sign before a shorter one that begins it.
constexpr std::array<std::string_view, 6> kComparisonSigns = {"<=", ">=", "!=", "<", ">", "="};

Condition parseCondition(std::string_view text) {
  const std::size_t at = std::min(text.find_first_of("<>!="), text.size());
  const std::string_view rest = text.substr(at);
  const auto* sign =
      std::ranges::find_if(kComparisonSigns, [&](std::string_view one) { return rest.starts_with(one); });
  const std::string column = lowerCase(trim(text.substr(0, at)));
  const auto value =
      sign == kComparisonSigns.end() ? std::nullopt : parseNumber(trim(rest.substr(sign->size())));
  if (column.empty() || !value) {
    throw UsageError(concat("'", trim(text),
                            "' is not a condition. Give a column, one of < <= = != >= >, and a ",
                            "number, as in volume>=10,sphericity>0.8."));
  }
  return {column, static_cast<Condition::Comparison>(sign - kComparisonSigns.begin()), *value};
}

}  // namespace

bool Condition::holdsFor(double number) const {
  const std::array outcomes = {number <= value, number >= value, number < value || number > value,
                               number<value, number> value, number == value};
  return outcomes.at(static_cast<std::size_t>(comparison));
}

std::vector<Condition> parseConditions(std::string_view text) {
  std::vector<Condition> conditions;
  if (trim(text).empty()) return conditions;
  for (const std::string_view part : split(text, ',')) conditions.push_back(parseCondition(part));
  return conditions;
}

std::string formatConditions(const std::vector<Condition>& conditions) {
  std::string text;
  for (const auto& [column, comparison, value] : conditions) {
    text += concat(text.empty() ? "" : ",", column, kComparisonSigns.at(static_cast<std::size_t>(comparison)),
                   value);
  }
  return text;
}

}  // namespace lamina
