#include "ui/commands/commands.h"

#include <QMenu>

namespace lamina::ui {

QAction* addCommand(QMenu& menu, const QString& text, const QStringList& shortcuts, const QString& tip,
                    const std::function<void()>& run) {
  QAction* action = menu.addAction(text);
  action->setShortcuts(QList<QKeySequence>(shortcuts.begin(), shortcuts.end()));
  action->setStatusTip(tip);
  if (!tip.isEmpty()) {
    action->setToolTip(
        shortcuts.isEmpty() ? tip : tip + " (" + action->shortcut().toString(QKeySequence::NativeText) + ")");
  }
  QObject::connect(action, &QAction::triggered, &menu, run);
  return action;
}

}  // namespace lamina::ui
