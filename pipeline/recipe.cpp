#include "pipeline/recipe.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "ops/operation.h"
#include "pipeline/step_settings.h"

namespace lamina {
namespace {

constexpr std::string_view kBlanks = " \t\r\n";

/// A quote within quotes is doubled. A backslash means nothing special, so Windows paths go as they are.
std::vector<std::string> splitWords(std::string_view text) {
  std::vector<std::string> words;
  bool quoted = false;
  bool in_word = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (!quoted && kBlanks.find(text[i]) != std::string_view::npos) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (text[i] != '"') {
      words.back() += text[i];
    } else if (quoted && text.substr(i + 1).starts_with('"')) {
      words.back() += text[++i];
    } else {
      quoted = !quoted;
    }
  }
  if (quoted) throw UsageError("A double quote is not closed.");
  return words;
}

std::string formatSetting(std::string_view key, std::string_view value) {
  const bool plain =
      value.find_first_of(kBlanks) == std::string_view::npos && value.find('"') == std::string_view::npos;
  if (plain) return concat(" ", key, "=", value);
  std::string text = concat(" ", key, "=\"");
  for (const char letter : value) text.append(letter == '"' ? 2 : 1, letter);
  return text + '"';
}

void checkEarlierName(std::string_view key, const std::string& name, const std::vector<std::string>& names) {
  if (name.empty() || std::ranges::find(names, name) != names.end()) return;
  throw UsageError(concat(key, " refers to '", name, "', but no earlier step has as=", name, ". ",
                          suggestAmong(name, names)));
}

void checkNewName(const std::string& name, const std::vector<std::string>& names) {
  const std::string lower = lowerCase(name);
  if (lower == "source" || lower == "file" || name.find(':') != std::string::npos) {
    throw UsageError(concat("as cannot be '", name, "'. Choose a name without a colon, other than 'source' ",
                            "and 'file'."));
  }
  if (std::ranges::find(names, name) != names.end()) {
    throw UsageError(concat("An earlier step already has as=", name, ". Choose another name."));
  }
}

/// `names` are those that the step may refer to.
void checkStep(const Step& step, const std::vector<std::string>& names) {
  const Arguments arguments = findOperation(step.op).parse(step.arguments);
  checkEarlierName("from", step.from, names);
  for (const auto& [key, value] : arguments.values) {
    if (const auto* image = std::get_if<ImageName>(&value)) checkEarlierName(key, image->step, names);
  }
  checkNewName(step.name, names);
}

}  // namespace

Step parseStep(std::string_view text) {
  const std::vector<std::string> words = splitWords(text);
  if (words.empty())
    throw UsageError("The step is empty. Write NAME KEY=VALUE ..., as in 'gaussian sigma=2'.");
  const Operation& operation = findOperation(words.front());
  StepSettings settings;
  for (const std::string& word : std::span(words).subspan(1)) {
    const std::size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos) {
      throw UsageError(concat("'", word, "' is not KEY=VALUE. Leave no space around '=', and put a value ",
                              "that has spaces in double quotes."));
    }
    settings.emplace_back(word.substr(0, equals), word.substr(equals + 1));
  }
  return makeStep(operation.name, settings);
}

std::string formatStep(const Step& step) {
  std::string text = step.op;
  for (const auto& [key, value] : step.arguments) text += formatSetting(key, value);
  if (!step.from.empty()) text += formatSetting("from", step.from);
  if (!step.channels.empty()) text += formatSetting("channels", formatChannels(step.channels));
  if (!step.name.empty()) text += formatSetting("as", step.name);
  if (!step.enabled) text += formatSetting("enabled", "false");
  return text;
}

void checkRecipe(const Recipe& recipe) {
  std::vector<std::string> names = {"source"};
  for (std::size_t i = 0; i < recipe.steps.size(); ++i) {
    const Step& step = recipe.steps[i];
    try {
      checkStep(step, names);
    } catch (const UsageError& error) {
      throw UsageError(concat("Step ", i + 1, " (", step.op, "): ", error.what()));
    }
    if (!step.name.empty()) names.push_back(step.name);
  }
}

}  // namespace lamina
