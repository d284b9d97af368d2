#include "ui/recipe/recipe_actions.h"

#include <QClipboard>
#include <QFileDialog>
#include <QGuiApplication>
#include <QMenu>
#include <QMenuBar>
#include <QMessageBox>
#include <QUndoStack>
#include <map>

#include "core/error.h"
#include "io/utf8_path.h"
#include "pipeline/recipe_file.h"
#include "ui/forms/argument_rules.h"
#include "ui/commands/command_palette.h"
#include "ui/theme/icons.h"
#include "ui/recipe/recipe_document.h"
#include "ui/recipe/shell_command.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

QString menuText(const std::string& text) {
  return QString::fromStdString(text).replace('&', "&&");
}

/// Runs `work`. If that throws Error, tells the user why and returns false.
bool succeeds(QWidget* window, const QString& headline, const std::function<void()>& work) {
  try {
    work();
    return true;
  } catch (const Error& error) {
    auto* box = new QMessageBox(QMessageBox::Warning, QGuiApplication::applicationDisplayName(),
                                headline + "\n\n" + QString::fromUtf8(error.what()), QMessageBox::Ok, window);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->open();
    return false;
  }
}

}  // namespace

RecipeActions::RecipeActions(RecipeDocument& document, QWidget* window)
    : QObject(window), document_(document), window_(window) {
  createProcessMenu();
  createFileActions();
  createStepActions();
  createEditActions();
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
    connect(action, &QAction::triggered, this, [this, &operation] { document_.addStep(operation.name); });
  }
}

void RecipeActions::createFileActions() {
  QAction* load = createAction(tr("&Load Recipe…"), tr("Take the steps from a recipe file or a saved result"),
                               {Qt::CTRL | Qt::ALT | Qt::Key_O});
  QAction* save = createAction(tr("Save R&ecipe…"), tr("Keep the steps in a file, to use on other stacks"),
                               {Qt::CTRL | Qt::ALT | Qt::Key_S});
  QAction* copy =
      createAction(tr("Copy Recipe as Co&mmand"), tr("Copy the lamina-cli command that runs these steps"),
                   {Qt::CTRL | Qt::ALT | Qt::Key_C});
  connect(load, &QAction::triggered, this, &RecipeActions::load);
  connect(save, &QAction::triggered, this, &RecipeActions::save);
  connect(copy, &QAction::triggered, this, &RecipeActions::copyCommand);
  file_actions_ = {load, save, copy};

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
}

void RecipeActions::createEditActions() {
  undo_action_ = document_.undoStack().createUndoAction(this);
  redo_action_ = document_.undoStack().createRedoAction(this);
  undo_action_->setIcon(theme::icon(theme::Icon::Undo));
  redo_action_->setIcon(theme::icon(theme::Icon::Redo));
  undo_action_->setShortcut(Qt::CTRL | Qt::Key_Z);
  redo_action_->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
  window_->addActions({undo_action_, redo_action_});
  auto* separator = new QAction(this);
  separator->setSeparator(true);
  edit_actions_ = QList<QAction*>{undo_action_, redo_action_, separator} + step_actions_;
}

void RecipeActions::addToPalette(const QList<QAction*>& actions) {
  extra_actions_ += actions;
}

void RecipeActions::setInput(std::vector<std::filesystem::path> paths, std::vector<std::string> options) {
  input_paths_ = std::move(paths);
  input_options_ = std::move(options);
}

void RecipeActions::showPalette() {
  QList<QAction*> actions = process_menu_->actions();
  if (const auto* bar = window_->findChild<QMenuBar*>()) actions += bar->actions();
  actions += edit_actions_ + file_actions_ + extra_actions_;
  // The palette has no use for the action that opens it.
  palette_action_->setEnabled(false);
  new CommandPalette(actions, window_);
  palette_action_->setEnabled(true);
}

QString RecipeActions::startFolder() const {
  if (!recipe_folder_.isEmpty() || input_paths_.empty()) return recipe_folder_;
  return QString::fromStdString(io::toUtf8(input_paths_.front().parent_path()));
}

bool RecipeActions::loadRecipeFrom(const std::filesystem::path& path) {
  return succeeds(window_, tr("The recipe could not be loaded."), [&] {
    document_.replaceRecipe(loadRecipe(path), tr("Load Recipe"));
    recipe_folder_ = QString::fromStdString(io::toUtf8(path.parent_path()));
    emit message(tr("Loaded the recipe from %1").arg(QString::fromStdString(io::toUtf8(path.filename()))));
  });
}

void RecipeActions::load() {
  const QString path = QFileDialog::getOpenFileName(window_, tr("Load Recipe"), startFolder(),
                                                    tr("Recipes and saved results (*);;Recipes (*.json)"));
  if (!path.isEmpty()) loadRecipeFrom(io::pathFromUtf8(path.toStdString()));
}

void RecipeActions::save() {
  const QString headline = tr("The recipe could not be saved.");
  if (!succeeds(window_, headline, [this] { checkRecipe(document_.recipe()); })) return;
  QFileDialog dialog(window_, tr("Save Recipe"), startFolder(), tr("Recipes (*.json)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("json");
  dialog.selectFile("recipe.json");
  if (dialog.exec() != QDialog::Accepted) return;
  const QFileInfo file(dialog.selectedFiles().front());
  succeeds(window_, headline, [&] {
    // The dialog has asked about a file that exists.
    saveRecipe(document_.recipe(), io::pathFromUtf8(file.filePath().toStdString()), true);
    recipe_folder_ = file.path();
    emit message(tr("Saved the recipe as %1").arg(file.fileName()));
  });
}

void RecipeActions::copyCommand() {
  succeeds(window_, tr("The recipe would not run, so no command was copied."), [this] {
    checkRecipe(document_.recipe());
    const std::string command = commandFor(document_.recipe(), input_paths_, input_options_);
    QGuiApplication::clipboard()->setText(QString::fromStdString(command));
    emit message(input_paths_.empty() ? tr("Copied the command. Put your files in place of INPUT and OUTPUT.")
                                      : tr("Copied the command"));
  });
}

}  // namespace lamina::ui
