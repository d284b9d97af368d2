#include "ui/batch/batch_choices.h"

#include <QObject>
#include <algorithm>

#include "core/text.h"
#include "io/utf8_path.h"
#include "pipeline/recipe_file.h"
#include "ui/advice.h"
#include "ui/recipe/shell_command.h"
#include "ui/text.h"

namespace lamina::ui {

batch::Settings BatchChoices::resolved() const {
  batch::Settings whole = settings;
  if (!recipe_file.empty()) whole.recipe = loadRecipe(recipe_file);
  return whole;
}

std::string commandFor(const BatchChoices& choices) {
  const auto& [selection, settings, recipe_file] = choices;
  std::vector<std::string> words = {"lamina-cli", "batch"};
  const auto add = [&words](std::initializer_list<std::string> more) { words.insert(words.end(), more); };
  for (const std::filesystem::path& input : selection.inputs) add({io::toUtf8(input)});
  if (selection.recursive) add({"--recursive"});
  if (selection.sequences) add({"--sequences"});
  std::ranges::move(readingOptionsOf(settings.open), std::back_inserter(words));
  if (settings.open.allow_partial) add({"--allow-partial"});
  if (recipe_file.empty()) {
    for (const Step& step : settings.recipe.steps) add({"--step", formatStep(step)});
  } else {
    add({"--recipe", io::toUtf8(recipe_file)});
  }
  add({"-o", io::toUtf8(settings.folder)});
  if (settings.suffix.empty()) {
    add({"--tables-only"});
  } else {
    add({"--format", settings.suffix.substr(1)});
  }
  if (settings.compress) add({"--compress"});
  if (settings.overwrite) add({"--overwrite"});
  std::ranges::transform(words, words.begin(), shellQuoted);
  return join(words, " ");
}

QString inDialogWords(std::string_view message) {
  return inWindowWords(
      qString(message)
          .replace("To include subfolders, give --recursive.",
                   QObject::tr("Tick “Include subfolders” to take them in."))
          .replace("give --sequences", QObject::tr("tick “A folder of pictures is one stack”"))
          .replace("give --allow-partial to open what is whole",
                   QObject::tr("tick “Use what is whole of damaged files”"))
          .replace("With --allow-partial", QObject::tr("With “Use what is whole of damaged files”"))
          .replace("give --overwrite", QObject::tr("tick “Replace existing files”"))
          .replace("give their size with --raw", QObject::tr("open one with Import Raw first")));
}

}  // namespace lamina::ui
