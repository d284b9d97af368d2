#include "ui/recipe/recipe_panel.h"

#include <QBoxLayout>
#include <QMenu>

#include "ui/recipe/buttons.h"
#include "ui/recipe/look.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/recipe/step_list.h"

namespace lamina::ui {
namespace {

using Glyph = GlyphButton::Glyph;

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
  auto* title = new ToneLabel(Tone::Text, parent);
  title->setText(RecipePanel::tr("Recipe"));
  QFont bold = title->font();
  bold.setWeight(QFont::DemiBold);
  title->setFont(bold);
  auto* undo = new GlyphButton(Glyph::Undo, "undo", {}, parent);
  auto* redo = new GlyphButton(Glyph::Redo, "redo", {}, parent);
  auto* files =
      new GlyphButton(Glyph::Dots, "files", RecipePanel::tr("Load, save or copy the recipe"), parent);
  undo->follow(actions.undoAction());
  redo->follow(actions.redoAction());
  dropMenuFrom(files, menuOf(actions.fileActions(), parent));

  auto* line = new QHBoxLayout;
  line->setContentsMargins(12, 8, 18, 6);
  line->setSpacing(2);
  line->addWidget(title, 1);
  for (GlyphButton* button : {undo, redo, files}) line->addWidget(button);
  return line;
}

QWidget* createAddButton(RecipeActions& actions) {
  const QString keys = actions.paletteAction()->shortcut().toString(QKeySequence::NativeText);
  auto* button = new GlyphButton(
      Glyph::Plus, "add",
      RecipePanel::tr("Add a step after the selected one. To search by name: %1").arg(keys), nullptr);
  button->setText(RecipePanel::tr("Add step"));
  button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  button->setMinimumHeight(32);
  dropMenuFrom(button, actions.processMenu());
  return button;
}

}  // namespace

RecipePanel::RecipePanel(RecipeDocument& document, RecipeActions& actions, QWidget* parent)
    : QWidget(parent) {
  setMinimumWidth(fontMetrics().horizontalAdvance('0') * 21 + 130);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addLayout(createHeading(actions, this));

  QMenu* step_menu = menuOf(actions.stepActions(), this);
  const StepCard::Listener listener = {.cancel = [this] { emit cancelRequested(); },
                                       .rerun = [this] { emit rerunRequested(); },
                                       .menu = [step_menu](const QPoint& at) { step_menu->popup(at); }};
  auto* list = new StepList(document, listener, createAddButton(actions), this);
  layout->addWidget(list);
  connect(&actions, &RecipeActions::formRequested, list, &StepList::focusForm);
}

QSize RecipePanel::sizeHint() const {
  return {320, 480};
}

}  // namespace lamina::ui
