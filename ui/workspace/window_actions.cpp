#include "ui/workspace/window_actions.h"

#include <QMenu>

#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/files/preferences.h"
#include "ui/theme/icons.h"
#include "ui/theme/theme.h"
#include "ui/workspace/budget_menu.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {

WindowActions::WindowActions(Workspace& workspace, QWidget* window)
    : workspace_(workspace), window_(window), menu_(new QMenu(tr("&Window"), window)) {
  addStackCommands();
  menu_->addSeparator();
  addLayoutCommands();
  menu_->addSeparator();
  addBudgetMenu(*menu_, workspace_);
  connect(&workspace_, &Workspace::changed, this, &WindowActions::refresh);
  refresh();
}

void WindowActions::addStackCommands() {
  addCommand(*menu_, tr("&Next Stack"), {"Ctrl+Tab", "Ctrl+PgDown"}, tr("Go to the next open stack"),
             [this] { workspace_.turnPages(1); });
  addCommand(*menu_, tr("&Previous Stack"), {"Ctrl+Shift+Tab", "Ctrl+PgUp"},
             tr("Go to the previous open stack"), [this] { workspace_.turnPages(-1); });
  side_by_side_ = addCommand(*menu_, tr("&Side by Side"), {"F7"}, tr("Show up to four stacks at once"),
                             [this] { workspace_.setSideBySide(!workspace_.isSideBySide()); });
  link_ = addCommand(*menu_, tr("&Link Navigation"), {"F8"},
                     tr("The other stacks follow the slice, zoom and pan of this one"),
                     [this] { workspace_.setLinked(!workspace_.isLinked()); });
  addCommand(*menu_, tr("Give the &Recipe to All Stacks"), {},
             tr("Replace the steps of the other open stacks with these"), [this] { shareRecipe(); });
  for_several_ = menu_->actions();
  for (QAction* action : {side_by_side_, link_}) action->setCheckable(true);
  side_by_side_->setIcon(theme::icon(theme::Icon::Columns));
  side_by_side_->setIconText(" " + tr("Side by side"));
  side_by_side_->setProperty(CommandPalette::kOtherNames, QStringList{"Tile"});
  link_->setIcon(theme::icon(theme::Icon::Link));
  link_->setIconText(" " + tr("Link"));
  link_->setProperty(CommandPalette::kOtherNames, QStringList{"Synchronize Windows"});
}

void WindowActions::addLayoutCommands() {
  sidebar_ = addCommand(*menu_, tr("Side&bar"), {"F9"},
                        tr("Show or hide the controls of the display and the view, and the recipe"), [] {});
  sidebar_->setCheckable(true);
  sidebar_->setChecked(true);
  addCommand(*menu_, tr("&Full Screen"), {"F11"}, tr("Fill the screen, or go back to a window"),
             [this] { window_->setWindowState(window_->windowState() ^ Qt::WindowFullScreen); });
  QAction* light = addCommand(*menu_, tr("Light &Theme"), {}, tr("Change between dark and light panels"), [] {
    const bool to_light = theme::look() == theme::Look::Dark;
    theme::setLook(to_light ? theme::Look::Light : theme::Look::Dark);
    setPrefersLightTheme(to_light);
  });
  light->setCheckable(true);
  light->setChecked(theme::look() == theme::Look::Light);
  light->setProperty(CommandPalette::kOtherNames, QStringList{"Dark Theme", "Appearance"});
}

void WindowActions::shareRecipe() {
  const Recipe recipe = workspace_.current().document().recipe();
  for (StackPage* page : workspace_.pages()) page->document().replaceRecipe(recipe, tr("Take Recipe"));
}

void WindowActions::refresh() {
  for (QAction* action : for_several_) action->setEnabled(workspace_.pages().size() > 1);
  side_by_side_->setChecked(workspace_.isSideBySide());
  link_->setChecked(workspace_.isLinked());
}

}  // namespace lamina::ui
