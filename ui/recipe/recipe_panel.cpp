#include "ui/recipe/recipe_panel.h"

#include <QBoxLayout>
#include <QMenu>

#include "ui/recipe/recipe_actions.h"
#include "ui/recipe/step_list.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

void dropMenuFrom(QAbstractButton* button, QMenu* menu) {
  QObject::connect(button, &QAbstractButton::clicked, menu,
                   [button, menu] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
}

QMenu* menuOf(const QList<QAction*>& actions, QWidget* parent) {
  auto* menu = new QMenu(parent);
  menu->addActions(actions);
  return menu;
}

QLayout* createHeading(RecipeActions& actions, QWidget* parent) {
  QToolButton* files =
      flatButton("files", theme::Icon::Dots, RecipePanel::tr("Load, save or copy the recipe"), parent);
  dropMenuFrom(files, menuOf(actions.fileActions(), parent));

  auto* line = new QHBoxLayout;
  line->setContentsMargins(12, 6, 12, 6);
  line->setSpacing(2);
  line->addWidget(Label::heading(RecipePanel::tr("Recipe"), parent), 1);
  for (QAction* action : {actions.undoAction(), actions.redoAction()})
    line->addWidget(flatButton(action, parent));
  line->addWidget(files);
  return line;
}

QWidget* createAddButton(RecipeActions& actions) {
  const QString keys = actions.paletteAction()->shortcut().toString(QKeySequence::NativeText);
  QToolButton* button =
      flatButton("add", theme::Icon::Plus,
                 RecipePanel::tr("Add a step after the selected one. To search by name: %1").arg(keys));
  addCaption(*button, RecipePanel::tr("Add step"));
  button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  button->setMinimumHeight(32);
  dropMenuFrom(button, actions.processMenu());
  return button;
}

}  // namespace

RecipePanel::RecipePanel(RecipeDocument& document, RecipeActions& actions, QWidget* parent)
    : QWidget(parent) {
  setMinimumWidth(fontMetrics().horizontalAdvance('0') * 21 + 130);
  setMinimumHeight(fontMetrics().height() * 11);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(createHeading(actions, this));

  QMenu* step_menu = menuOf(actions.stepActions(), this);
  const StepCard::Listener listener = {.cancel = [this] { emit cancelRequested(); },
                                       .rerun = [this] { emit rerunRequested(); },
                                       .table = [&actions] { actions.tableAction()->trigger(); },
                                       .menu = [step_menu](const QPoint& at) { step_menu->popup(at); }};
  auto* list = new StepList(document, listener, createAddButton(actions), this);
  layout->addWidget(list);
  connect(&actions, &RecipeActions::formRequested, list, &StepList::focusForm);
}

QSize RecipePanel::sizeHint() const {
  return {320, 480};
}

}  // namespace lamina::ui
