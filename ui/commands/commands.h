#pragma once

#include <QStringList>
#include <functional>

class QAction;
class QMenu;

namespace lamina::ui {

/// Adds an action whose tooltip ends with its first shortcut.
QAction* addCommand(QMenu& menu, const QString& text, const QStringList& shortcuts, const QString& tip,
                    const std::function<void()>& run);

}  // namespace lamina::ui
