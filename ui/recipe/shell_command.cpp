#include "ui/recipe/shell_command.h"

#include <algorithm>

#include "core/text.h"
#include "io/utf8_path.h"

namespace lamina::ui {
namespace {

bool isPlainInShell(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
         (letter >= '0' && letter <= '9') ||
         std::string_view("_-+./,:").find(letter) != std::string_view::npos;
}

std::filesystem::path fromAnyFolder(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path full = std::filesystem::absolute(path, error);
  return error ? path : full;
}

std::filesystem::path outputBeside(const std::filesystem::path& input) {
  std::filesystem::path path = input.lexically_normal();
  if (!path.has_filename()) path = path.parent_path();
  return path.replace_extension().concat("_processed.tif");
}

}  // namespace

std::string shellQuoted(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, isPlainInShell)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

std::vector<std::string> readingOptionsOf(const io::OpenOptions& reading) {
  std::vector<std::string> options;
  if (!reading.axes.empty()) options.insert(options.end(), {"--axes", reading.axes});
  if (reading.spacing) options.insert(options.end(), {"--spacing", formatSize(*reading.spacing)});
  if (reading.interval_s) options.insert(options.end(), {"--interval", concat(*reading.interval_s, "s")});
  if (reading.raw) options.insert(options.end(), {"--raw", io::formatRawFormat(*reading.raw)});
  return options;
}

std::string commandFor(const Recipe& recipe, const std::vector<std::filesystem::path>& inputs,
                       const std::vector<std::string>& options) {
  std::vector<std::string> words = {"lamina-cli", "run"};
  if (inputs.empty()) words.emplace_back("INPUT");
  for (const std::filesystem::path& input : inputs) words.push_back(io::toUtf8(fromAnyFolder(input)));
  words.insert(words.end(), options.begin(), options.end());
  for (const Step& step : recipe.steps) words.insert(words.end(), {"--step", formatStep(step)});
  words.emplace_back("-o");
  words.push_back(inputs.empty() ? "OUTPUT.tif" : io::toUtf8(outputBeside(fromAnyFolder(inputs.front()))));
  std::ranges::transform(words, words.begin(), shellQuoted);
  return join(words, " ");
}

}  // namespace lamina::ui
