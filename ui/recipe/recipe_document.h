#pragma once

#include <QObject>
#include <vector>

#include "pipeline/recipe.h"
#include "ui/recipe/step_status.h"

class QUndoStack;

namespace lamina::ui {

/// The recipe being edited, with its history, the step being looked at, and what the steps report.
///
/// The recipe may be one that cannot run, such as while a step waits for its second image.
class RecipeDocument : public QObject {
  Q_OBJECT

 public:
  /// In place of a step's index: the stack before any step.
  static constexpr int kSource = -1;
  /// Stays with a step through moves, edits and undo.
  using StepId = int;

  explicit RecipeDocument(QObject* parent = nullptr);

  const Recipe& recipe() const { return state_.recipe; }
  int stepCount() const { return static_cast<int>(state_.ids.size()); }
  const Step& step(int index) const { return state_.recipe.steps.at(index); }
  const std::vector<StepId>& stepIds() const { return state_.ids; }
  /// The step whose result is to be shown, or kSource.
  int selected() const { return state_.selected; }
  /// An index beyond either end selects that end.
  void select(int index);

  /// It always has one entry for each step.
  const RecipeStatus& status() const { return status_; }
  /// For the recipe as it is now. Cheap, so it can be called for every bit of progress.
  void setStatus(RecipeStatus status);

  QUndoStack& undoStack() const { return *undo_stack_; }
  /// Starts again from `recipe`, with no history, and selects its last step.
  void reset(const Recipe& recipe = {});

  // Each of these is one step of the history.
  /// Selects the last step.
  void replaceRecipe(const Recipe& recipe, const QString& description);
  /// After the selected step, with starting values that suit the stack there and the name that was asked for.
  void addStep(const std::string& op, const std::string& other_name = {});
  /// After the selected step. Where grey values are shown as labels, it gets nearest=true if it has that.
  void addStep(Step step);
  /// Puts `step` before the step at `index`, whose input it takes over. The selection stays where it is.
  void interpose(int index, Step step, const QString& description);
  /// Selects it.
  void insertStep(int index, const Step& step, const QString& description);
  void duplicateStep(int index);
  void removeStep(int index);
  /// Switches it on or off.
  void toggleStep(int index);
  void moveStep(int from, int to);
  /// Other steps follow as withStep() says.
  void changeStep(int index, const Step& step, const QString& description);

  /// All changes between these two are one step of the history.
  void beginDrag();
  void endDrag();
  bool isDragging() const { return dragging_; }

 signals:
  /// recipe() and selected() are both up to date when either of these two is sent.
  void recipeChanged();
  void selectionChanged(int index);
  void statusChanged();
  void dragEnded();

 private:
  struct State {
    Recipe recipe{};
    std::vector<StepId> ids{};
    int selected = kSource;
  };
  class Change;

  State freshState(const Recipe& recipe);
  /// Whether step `index` of `state` has that index now too, and the same steps before it.
  bool keepsInputOf(const State& state, int index) const;
  void anchorSteps(State& state) const;
  void commit(State state, const QString& description);
  void restore(const State& state);

  State state_;
  RecipeStatus status_;
  QUndoStack* undo_stack_;
  StepId next_id_ = 0;
  int drags_ = 0;
  bool dragging_ = false;
};

}  // namespace lamina::ui
