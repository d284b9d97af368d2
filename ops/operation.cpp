#include "ops/operation.h"

#include "core/error.h"
#include "core/text.h"

namespace lamina {
namespace {

template <class Named>
std::vector<std::string> namesOf(const std::vector<Named>& items) {
  std::vector<std::string> names(items.size());
  std::ranges::transform(items, names.begin(), &Named::name);
  return names;
}

bool hasMeaning(const Parameter& parameter, const Arguments& arguments) {
  if (parameter.depends_on.empty()) return true;
  return arguments.has(parameter.depends_on) &&
         std::ranges::count(parameter.only_for, arguments.get<std::string>(parameter.depends_on)) > 0;
}

}  // namespace

const Parameter& Operation::parameter(std::string_view key) const {
  const auto found = std::ranges::find(parameters, lowerCase(trim(key)), &Parameter::name);
  if (found != parameters.end()) return *found;
  std::vector<std::string> allowed = namesOf(parameters);
  allowed.insert(allowed.end(), {"as", "from", "channels"});
  throw UsageError(concat(name, " has no parameter '", key, "'. ", suggestAmong(key, allowed)));
}

Arguments Operation::parse(const ArgumentTexts& texts) const {
  Arguments given;
  for (const auto& [key, text] : texts) {
    const Parameter& declared = parameter(key);
    if (!given.values.emplace(declared.name, parseValue(declared, text)).second) {
      throw UsageError(concat(declared.name, " is given twice."));
    }
  }

  // A choice is declared before the parameters that depend on it.
  Arguments arguments = given;
  for (const Parameter& declared : parameters) {
    const auto alternative = std::ranges::find_if(parameters, [&](const Parameter& other) {
      return other.instead_of == declared.name && given.has(other.name);
    });
    const bool replaced = alternative != parameters.end();
    if (given.has(declared.name)) {
      if (replaced)
        throw UsageError(concat("Give ", declared.name, " or ", alternative->name, ", not both."));
      if (!hasMeaning(declared, arguments)) {
        throw UsageError(concat(declared.name, " applies only where ", declared.depends_on,
                                " is one of: ", join(declared.only_for, ", "), "."));
      }
    } else if (!replaced && hasMeaning(declared, arguments)) {
      if (declared.required) throw UsageError(concat(declared.name, " is missing. ", declared.help));
      if (!declared.default_text.empty())
        arguments.values[declared.name] = parseValue(declared, declared.default_text);
    }
  }
  if (check != nullptr) check(arguments);
  return arguments;
}

ArgumentTexts Operation::format(const Arguments& arguments) const {
  ArgumentTexts texts;
  for (const auto& [key, value] : arguments.values) texts[key] = formatValue(parameter(key), value);
  return texts;
}

bool Operation::canLimitChannels(const StackInfo& input, const StackInfo& output) const {
  const bool widens = takes == StackKind::Intensity && output.type == SampleType::Float32;
  return output.shape == input.shape && (output.type == input.type || widens);
}

const Operation& findOperation(std::string_view name) {
  const auto found = std::ranges::find(operations(), lowerCase(trim(name)), &Operation::name);
  if (found != operations().end()) return *found;
  throw UsageError(
      concat("There is no step called '", name, "'. ", suggestAmong(name, namesOf(operations()))));
}

}  // namespace lamina
