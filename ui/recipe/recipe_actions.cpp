#include "ui/recipe/recipe_actions.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QMenu>
#include <QMenuBar>

#include <QUndoStack>
#include <map>

#include "core/error.h"

#include "pipeline/recipe_file.h"
#include "ui/commands/command_palette.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/files/preferences.h"
#include "ui/forms/argument_rules.h"
#include "ui/recipe/recipe_document.h"
#include "ui/recipe/shell_command.h"
#include "ui/recipe/starting_recipes.h"
#include "ui/text.h"
#include "ui/theme/icons.h"

namespace lamina::ui {
namespace {

QString menuText(const std::string& text) {
  return QString::fromStdString(text).replace('&', "&&");
}

}  // namespace

RecipeActions::RecipeActions(RecipeDocument& document, QWidget* window)
    : QObject(window), document_(document), window_(window) {
  createProcessMenu();
  createFileActions();
  createStepActions();
  createEditActions();
  for (const Errand* errand : {&loading_, &saving_})
    connect(errand, &Errand::failed, this, &RecipeActions::failed);
}

QAction* RecipeActions::createAction(const QString& text, const QString& tip,
                                     const QList<QKeySequence>& shortcuts) {
  auto* action = new QAction(text, this);
  action->setStatusTip(tip);
  action->setShortcuts(shortcuts);
  window_->addAction(action);
  return action;
}

void RecipeActions::createProcessMenu() {
  palette_action_ = createAction(tr("&Search…"), tr("Find a step or a command by its name"),
                                 {Qt::CTRL | Qt::Key_K, Qt::Key_L});
  connect(palette_action_, &QAction::triggered, this, &RecipeActions::showPalette);
  process_menu_ = new QMenu(tr("&Process"), window_);
  process_menu_->addAction(palette_action_);
  QMenu* starts = process_menu_->addMenu(tr("Starting &Recipes"));
  starts->setToolTipsVisible(true);
  for (const StartingRecipe& start : startingRecipes()) {
    QAction* action = starts->addAction(start.title);
    action->setStatusTip(start.help);
    action->setToolTip(plainTip(start.help));
    connect(action, &QAction::triggered, this, [this, start] {
      const Recipe fitted = start.fittedTo(document_.recipe(), document_.status());
      const bool replaces = fitted.steps.size() < document_.stepCount() + start.steps.size();
      document_.replaceRecipe(fitted, start.title);
      if (replaces) emit message(tr("Replaced the recipe. Undo brings the old one back."));
    });
  }
  batch_action_ = createAction(tr("&Batch: Run on Many Files…"),
                               tr("Apply a recipe to files or folders, and get one table for all"),
                               {Qt::CTRL | Qt::Key_B});
  batch_action_->setProperty(CommandPalette::kOtherNames,
                             QStringList{"Batch Process", "Process Folder", "Convert"});
  connect(batch_action_, &QAction::triggered, this, &RecipeActions::batchRequested);
  process_menu_->addAction(batch_action_);
  process_menu_->addSeparator();

  std::map<std::string, QMenu*> groups;
  for (const Operation& operation : operations()) {
    QMenu*& group = groups[operation.group];
    if (group == nullptr) group = process_menu_->addMenu(menuText(operation.group));
    group->setToolTipsVisible(true);
    QAction* action = group->addAction(menuText(operation.title));
    action->setObjectName(QString::fromStdString(operation.name));
    action->setStatusTip(QString::fromStdString(operation.help));
    action->setToolTip(plainTip(action->statusTip()));
    QStringList names = {action->objectName()};
    for (const std::string& name : operation.other_names) names.push_back(QString::fromStdString(name));
    action->setProperty(CommandPalette::kOtherNames, names);
    connect(action, &QAction::triggered, this, [this, &operation, action] {
      document_.addStep(operation.name, action->property(CommandPalette::kFoundAs).toString().toStdString());
    });
  }
}

void RecipeActions::createFileActions() {
  QAction* load = createAction(tr("&Load Recipe…"), tr("Take the steps from a recipe file or a saved result"),
                               {Qt::CTRL | Qt::ALT | Qt::Key_O});
  QAction* save = createAction(tr("Save R&ecipe…"), tr("Keep the steps in a file, to use on other stacks"),
                               {Qt::CTRL | Qt::ALT | Qt::Key_S});
  QAction* copy =
      createAction(tr("&Copy Recipe as Command"), tr("Copy the lamina-cli command that runs these steps"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_C});
  connect(load, &QAction::triggered, this, &RecipeActions::load);
  connect(save, &QAction::triggered, this, &RecipeActions::save);
  connect(copy, &QAction::triggered, this, &RecipeActions::copyCommand);
  QAction* restore =
      createAction(tr("Restore Las&t Recipe"), tr("Take the steps that the last window was closed with"), {});
  connect(restore, &QAction::triggered, this, &RecipeActions::restoreRecipe);
  file_actions_ = {load, restore, save, copy, batch_action_};

  const auto enable = [this, save, copy] {
    for (QAction* action : {save, copy}) action->setEnabled(document_.stepCount() > 0);
  };
  connect(&document_, &RecipeDocument::recipeChanged, this, enable);
  enable();
}

void RecipeActions::createStepActions() {
  // An action is enabled while there are at least so many steps before and after the selected one.
  const auto add = [this](const QString& text, const QString& tip, const QKeySequence& keys,
                          const std::function<void(int)>& run, int steps_before = 0, int steps_after = 0) {
    QAction* action = createAction(text, tip, {keys});
    const auto enable = [this, action, steps_before, steps_after] {
      const int index = document_.selected();
      action->setEnabled(index >= steps_before && index + steps_after < document_.stepCount());
    };
    connect(action, &QAction::triggered, this, [this, run] { run(document_.selected()); });
    connect(&document_, &RecipeDocument::recipeChanged, action, enable);
    connect(&document_, &RecipeDocument::selectionChanged, action, enable);
    enable();
    step_actions_.push_back(action);
  };
  add(tr("&Edit Step"), tr("Go to the first field of the selected step"), Qt::Key_F2,
      [this](int /*index*/) { emit formRequested(); });
  add(tr("&Switch Step On or Off"), tr("A step that is off hands its input on"), Qt::CTRL | Qt::Key_E,
      [this](int index) { document_.toggleStep(index); });
  add(tr("D&uplicate Step"), tr("Add a copy after the selected step"), Qt::CTRL | Qt::Key_D,
      [this](int index) { document_.duplicateStep(index); });
  add(
      tr("Move Step U&p"), tr("Run the selected step earlier"), Qt::ALT | Qt::Key_Up,
      [this](int index) { document_.moveStep(index, index - 1); }, 1, 0);
  add(
      tr("Move Step Do&wn"), tr("Run the selected step later"), Qt::ALT | Qt::Key_Down,
      [this](int index) { document_.moveStep(index, index + 1); }, 0, 1);
  add(tr("&Delete Step"), tr("Take the selected step out of the recipe"), Qt::Key_Delete,
      [this](int index) { document_.removeStep(index); });

  table_action_ = createAction(tr("Show &Table"), tr("See what a step has measured"), {Qt::CTRL | Qt::Key_T});
  const auto offer_table = [this] {
    table_action_->setEnabled(std::ranges::any_of(document_.status().steps, &StepStatus::has_table));
  };
  connect(table_action_, &QAction::triggered, this, &RecipeActions::tableRequested);
  connect(&document_, &RecipeDocument::statusChanged, this, offer_table);
  offer_table();
}

void RecipeActions::createEditActions() {
  undo_action_ = document_.undoStack().createUndoAction(this);
  redo_action_ = document_.undoStack().createRedoAction(this);
  undo_action_->setIcon(theme::icon(theme::Icon::Undo));
  redo_action_->setIcon(theme::icon(theme::Icon::Redo));
  undo_action_->setShortcuts({Qt::CTRL | Qt::Key_Z, Qt::Key_Z});
  redo_action_->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  window_->addActions({undo_action_, redo_action_});
  auto* separator = new QAction(this);
  separator->setSeparator(true);
  edit_actions_ = QList<QAction*>{undo_action_, redo_action_, separator} + step_actions_;
}

void RecipeActions::setInput(std::vector<std::filesystem::path> paths, std::vector<std::string> options) {
  input_paths_ = std::move(paths);
  input_options_ = std::move(options);
}

void RecipeActions::showPalette() {
  QList<QAction*> actions = process_menu_->actions();
  if (const auto* bar = window_->window()->findChild<QMenuBar*>()) actions += bar->actions();

  // The palette has no use for the action that opens it.
  palette_action_->setEnabled(false);
  new CommandPalette(actions, window_->window());
  palette_action_->setEnabled(true);
}

QString RecipeActions::startFolder() const {
  if (!recipe_folder_.isEmpty() || input_paths_.empty()) return recipe_folder_;
  return textOfPath(input_paths_.front().parent_path());
}

bool RecipeActions::attempt(const QString& headline, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    emit failed(headline + " " + error.what());
    return false;
  }
}

void RecipeActions::loadRecipeFrom(const std::filesystem::path& path) {
  loading_.start([this, path](const Job& /*job*/) -> Errand::Finish {
    return [this, path, recipe = loadRecipe(path)] {
      document_.replaceRecipe(recipe, tr("Load Recipe"));
      recipe_folder_ = textOfPath(path.parent_path());
      emit message(tr("Loaded the recipe from %1").arg(textOfPath(path.filename())));
    };
  });
}

void RecipeActions::load() {
  askForFile(window_,
             {tr("Load Recipe"), startFolder(), tr("Recipes and saved results (*);;Recipes (*.json)")},
             [this](const std::filesystem::path& path) { loadRecipeFrom(path); });
}

void RecipeActions::save() {
  if (!attempt(tr("The recipe cannot be saved yet."), [this] { checkRecipe(document_.recipe()); })) return;
  const auto save_as = [this](const std::filesystem::path& path) {
    recipe_folder_ = textOfPath(path.parent_path());
    saving_.start([this, path, recipe = document_.recipe()](const Job& /*job*/) -> Errand::Finish {
      saveRecipe(recipe, path, true);
      return [this, path] { emit message(tr("Saved the recipe as %1").arg(textOfPath(path.filename()))); };
    });
  };
  askForNewFile(window_,
                {tr("Save Recipe"), QDir(startFolder()).filePath("recipe.json"), tr("Recipes (*.json)")},
                save_as);
}

void RecipeActions::copyCommand() {
  attempt(tr("The recipe would not run, so no command was copied."), [this] {
    checkRecipe(document_.recipe());
    QGuiApplication::clipboard()->setText(
        qString(commandFor(document_.recipe(), input_paths_, input_options_)));
    emit message(input_paths_.empty() ? tr("Copied the command. Put your files in place of INPUT and OUTPUT.")
                                      : tr("Copied the command"));
  });
}

void RecipeActions::keepRecipe() {
  if (document_.stepCount() == 0) return;
  // A recipe that cannot be written, such as one that waits for a file, leaves the one before.
  attempt({}, [this] { setLastRecipe(qString(recipeToJson(document_.recipe()))); });
}

void RecipeActions::restoreRecipe() {
  const QString json = lastRecipe();
  if (json.isEmpty()) return emit message(tr("No window has been closed with a recipe in it."));
  attempt(tr("The last recipe cannot be restored."),
          [&] { document_.replaceRecipe(recipeFromJson(json.toStdString()), tr("Restore Recipe")); });
}

}  // namespace lamina::ui
