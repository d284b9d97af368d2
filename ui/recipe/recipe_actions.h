#pragma once

#include <QList>
#include <QObject>
#include <filesystem>
#include <string>
#include <vector>

#include "ui/files/errand.h"

class QAction;
class QMenu;
class QWidget;

namespace lamina::ui {

class RecipeDocument;

/// The commands that work on a recipe, for the window to put in its menus.
class RecipeActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this, has the shortcuts, and is the parent of dialogs. The palette offers every action in
  /// the window's menu bar.
  RecipeActions(RecipeDocument& document, QWidget* window);

  /// "Process": the palette, the starting recipes, then every operation by its group.
  QMenu* processMenu() const { return process_menu_; }
  /// Load, restore, save, copy as a command, and run as a batch.
  QList<QAction*> fileActions() const { return file_actions_; }
  /// Undo and redo, a separator, then stepActions().
  QList<QAction*> editActions() const { return edit_actions_; }
  QAction* undoAction() const { return undo_action_; }
  QAction* redoAction() const { return redo_action_; }
  /// What can be done to the selected step.
  QList<QAction*> stepActions() const { return step_actions_; }
  QAction* tableAction() const { return table_action_; }
  /// Opens the command palette (Ctrl+K and L).
  QAction* paletteAction() const { return palette_action_; }

  /// What the copied command reads, and the options that it needs for that, such as {"--series", "2"}.
  void setInput(std::vector<std::filesystem::path> paths, std::vector<std::string> options = {});
  /// Takes the recipe from a recipe file or a saved result, or ends with failed().
  void loadRecipeFrom(const std::filesystem::path& path);
  /// A recipe is being read or written.
  bool busy() const { return loading_.busy() || saving_.busy(); }
  /// Puts the recipe aside for a later window to restore.
  void keepRecipe();

 signals:
  /// For the status bar, such as that the command was copied.
  void message(const QString& text);
  /// For the panel: the keyboard is wanted in the selected step's form.
  void formRequested();
  void tableRequested();
  void batchRequested();
  void failed(const QString& reason);

 private:
  void createProcessMenu();
  void createFileActions();
  void createStepActions();
  void createEditActions();
  QAction* createAction(const QString& text, const QString& tip, const QList<QKeySequence>& shortcuts);
  void showPalette();
  QString startFolder() const;
  void load();
  void save();
  void copyCommand();
  void restoreRecipe();
  /// Runs `work`. If that throws Error, sends failed() and returns false.
  bool attempt(const QString& headline, const std::function<void()>& work);

  RecipeDocument& document_;
  QWidget* window_;
  QMenu* process_menu_ = nullptr;
  QAction* palette_action_ = nullptr;
  QAction* batch_action_ = nullptr;
  QAction* undo_action_ = nullptr;
  QAction* redo_action_ = nullptr;
  QAction* table_action_ = nullptr;
  QList<QAction*> file_actions_;
  QList<QAction*> edit_actions_;
  QList<QAction*> step_actions_;
  std::vector<std::filesystem::path> input_paths_;
  std::vector<std::string> input_options_;
  QString recipe_folder_;
  Errand loading_;
  Errand saving_;
};

}  // namespace lamina::ui
