#pragma once

#include <QString>

#include "pipeline/batch/batch.h"

namespace lamina::ui {

/// What the user has asked of a batch.
struct BatchChoices {
  batch::Selection selection{};
  batch::Settings settings{};
  /// Unless it is empty, the recipe is the one in this file.
  std::filesystem::path recipe_file{};

  /// `settings`, with the recipe read from its file. Throws Error.
  batch::Settings resolved() const;
};

/// The `lamina-cli` command that does the same.
std::string commandFor(const BatchChoices& choices);

/// A message that names the dialog's controls in place of the command line's options.
QString inDialogWords(std::string_view message);

}  // namespace lamina::ui
