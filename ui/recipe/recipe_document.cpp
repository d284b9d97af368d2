#include "ui/recipe/recipe_document.h"

#include <QUndoStack>
#include <algorithm>

#include "core/error.h"
#include "ui/forms/argument_rules.h"
#include "ui/recipe/step_names.h"

namespace lamina::ui {
namespace {

QString describeChange(const QString& verb, const Step& step) {
  return verb.arg(QString::fromStdString(operationOf(step).title));
}

template <class Item>
void moveItem(std::vector<Item>& items, int from, int to) {
  Item item = std::move(items.at(from));
  items.erase(items.begin() + from);
  items.insert(items.begin() + to, std::move(item));
}

}  // namespace

/// Recipes are small, so the history keeps them whole.
class RecipeDocument::Change : public QUndoCommand {
 public:
  Change(RecipeDocument& document, State after, const QString& description)
      : QUndoCommand(description),
        document_(document),
        before_(document.state_),
        after_(std::move(after)),
        drag_(document.dragging_ ? document.drags_ : -1) {}

  void undo() override { document_.restore(before_); }
  void redo() override { document_.restore(after_); }
  int id() const override { return drag_; }

  bool mergeWith(const QUndoCommand* later) override {
    after_ = static_cast<const Change*>(later)->after_;
    setObsolete(after_.recipe == before_.recipe);
    return true;
  }

 private:
  RecipeDocument& document_;
  State before_;
  State after_;
  int drag_;
};

RecipeDocument::RecipeDocument(QObject* parent) : QObject(parent), undo_stack_(new QUndoStack(this)) {}

void RecipeDocument::select(int index) {
  index = std::clamp(index, kSource, stepCount() - 1);
  if (std::exchange(state_.selected, index) != index) emit selectionChanged(index);
}

void RecipeDocument::setStatus(RecipeStatus status) {
  status.steps.resize(state_.ids.size());
  if (status == status_) return;
  status_ = std::move(status);
  emit statusChanged();
}

void RecipeDocument::reset(const Recipe& recipe) {
  undo_stack_->clear();
  restore(freshState(recipe));
}

void RecipeDocument::replaceRecipe(const Recipe& recipe, const QString& description) {
  if (recipe != state_.recipe) commit(freshState(recipe), description);
}

void RecipeDocument::addStep(const std::string& op, const std::string& other_name) {
  const Operation& operation = findOperation(op);
  const StepStatus status{.input = selected() == kSource ? status_.source : status_.steps[selected()].result};
  addStep(Step{.op = operation.name, .arguments = startingArguments(operation, status, other_name)});
}

void RecipeDocument::addStep(Step step) {
  const std::vector<Parameter>& parameters = findOperation(step.op).parameters;
  if (status_.values_are_labels && std::ranges::count(parameters, "nearest", &Parameter::name) > 0)
    step.arguments["nearest"] = "true";
  insertStep(selected() + 1, step, describeChange(tr("Add %1"), step));
}

void RecipeDocument::interpose(int index, Step step, const QString& description) {
  State state = state_;
  step.from = std::exchange(state.recipe.steps.at(index).from, {});
  state.recipe.steps.insert(state.recipe.steps.begin() + index, std::move(step));
  state.ids.insert(state.ids.begin() + index, next_id_++);
  if (state.selected >= index) ++state.selected;
  commit(std::move(state), description);
}

void RecipeDocument::duplicateStep(int index) {
  Step copy = step(index);
  copy.name.clear();
  insertStep(index + 1, copy, describeChange(tr("Duplicate %1"), copy));
}

void RecipeDocument::removeStep(int index) {
  const QString description = describeChange(tr("Delete %1"), step(index));
  State state = state_;
  state.recipe.steps.erase(state.recipe.steps.begin() + index);
  state.ids.erase(state.ids.begin() + index);
  if (state.selected > index || state.selected == std::ssize(state.ids)) --state.selected;
  commit(std::move(state), description);
}

void RecipeDocument::toggleStep(int index) {
  Step toggled = step(index);
  toggled.enabled = !toggled.enabled;
  changeStep(index, toggled,
             describeChange(toggled.enabled ? tr("Switch On %1") : tr("Switch Off %1"), toggled));
}

void RecipeDocument::moveStep(int from, int to) {
  to = std::clamp(to, 0, stepCount() - 1);
  if (from == to) return;
  State state = state_;
  moveItem(state.recipe.steps, from, to);
  moveItem(state.ids, from, to);
  if (selected() != kSource) {
    state.selected =
        static_cast<int>(std::ranges::find(state.ids, state_.ids[selected()]) - state.ids.begin());
  }
  commit(std::move(state), describeChange(tr("Move %1"), step(from)));
}

void RecipeDocument::changeStep(int index, const Step& step, const QString& description) {
  if (step == this->step(index)) return;
  commit({withStep(state_.recipe, index, step), state_.ids, state_.selected}, description);
}

void RecipeDocument::beginDrag() {
  dragging_ = true;
  ++drags_;
}

void RecipeDocument::endDrag() {
  if (std::exchange(dragging_, false)) emit dragEnded();
}

RecipeDocument::State RecipeDocument::freshState(const Recipe& recipe) {
  State state{.recipe = recipe, .selected = static_cast<int>(recipe.steps.size()) - 1};
  while (state.ids.size() < recipe.steps.size()) state.ids.push_back(next_id_++);
  return state;
}

void RecipeDocument::insertStep(int index, const Step& step, const QString& description) {
  State state = state_;
  state.recipe.steps.insert(state.recipe.steps.begin() + index, step);
  state.ids.insert(state.ids.begin() + index, next_id_++);
  state.selected = index;
  commit(std::move(state), description);
}

bool RecipeDocument::keepsInputOf(const State& state, int index) const {
  if (index >= stepCount() || state.ids[index] != state_.ids[index]) return false;
  const std::vector<Step>& steps = state.recipe.steps;
  return steps[index].from == step(index).from &&
         std::equal(steps.begin(), steps.begin() + index, state_.recipe.steps.begin());
}

// A step that points at voxels of its input is to go on pointing at them when that input changes.
void RecipeDocument::anchorSteps(State& state) const {
  for (int index = 0; index < std::ssize(state.ids); ++index) {
    const auto old = std::ranges::find(state_.ids, state.ids[index]);
    if (old == state_.ids.end() || keepsInputOf(state, index)) continue;
    const std::optional<Trail>& trail = status_.steps[old - state_.ids.begin()].trail;
    Step& pointing = state.recipe.steps[index];
    const Operation& operation = operationOf(pointing);
    if (!trail || operation.anchor == nullptr) continue;
    try {
      for (auto& [name, text] : operation.anchor(operation.parse(pointing.arguments), *trail))
        pointing.arguments[name] = std::move(text);
    } catch (const UsageError&) {
      // Its card says what is wrong with its arguments.
      continue;
    }
  }
}

void RecipeDocument::commit(State state, const QString& description) {
  anchorSteps(state);
  undo_stack_->push(new Change(*this, std::move(state), description));
}

void RecipeDocument::restore(const State& state) {
  // Until the new recipe has been fitted to the stack, each step keeps the status that it had.
  std::vector<StepStatus> statuses;
  statuses.reserve(state.ids.size());
  for (const StepId id : state.ids) {
    const auto old = std::ranges::find(state_.ids, id);
    statuses.push_back(old == state_.ids.end() ? StepStatus() : status_.steps[old - state_.ids.begin()]);
  }
  for (int index = 0; index < std::ssize(statuses); ++index) {
    if (!keepsInputOf(state, index)) statuses[index].trail.reset();
  }
  status_.steps = std::move(statuses);
  const int was_selected = std::exchange(state_, state).selected;
  emit recipeChanged();
  if (state_.selected != was_selected) emit selectionChanged(state_.selected);
}

}  // namespace lamina::ui
