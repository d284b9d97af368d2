#include "ui/workspace/budget_menu.h"

#include <QActionGroup>
#include <QMenu>

#include "core/text.h"
#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/workspace/workspace.h"

namespace lamina::ui {

void addBudgetMenu(QMenu& menu, Workspace& workspace) {
  QMenu* own = menu.addMenu(QMenu::tr("&Memory Budget"));
  auto* group = new QActionGroup(own);
  const auto add = [&](const QString& text, const QString& tip, std::optional<Index> bytes) {
    QAction* action = addCommand(*own, text, {}, tip, [&workspace, bytes] {
      workspace.setBudget(bytes);
      setPreferredBudgetBytes(bytes);
    });
    action->setCheckable(true);
    action->setChecked(bytes == workspace.budgetBytes());
    action->setProperty(CommandPalette::kOtherNames, QStringList{"Memory Budget", "Memory & Threads"});
    group->addAction(action);
  };
  add(QMenu::tr("From What Is &Free"), QMenu::tr("Take the budget from the memory that is free"),
      std::nullopt);
  own->addSeparator();
  for (Index bytes = Index{256} << 20; bytes <= Index{128} << 30; bytes *= 2) {
    add(qString(formatBytes(bytes)), QMenu::tr("Let the open stacks have this much memory together"), bytes);
  }
}

}  // namespace lamina::ui
