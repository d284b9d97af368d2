#pragma once

class QMenu;

namespace lamina::ui {

class Workspace;

/// Adds a submenu that sets the workspace's memory budget, and keeps it as a preference.
void addBudgetMenu(QMenu& menu, Workspace& workspace);

}  // namespace lamina::ui
