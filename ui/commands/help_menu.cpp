#include "ui/commands/help_menu.h"

#include <QMenu>
#include <QMessageBox>

#include "ui/commands/commands.h"
#include "ui/commands/shortcut_sheet.h"

namespace lamina::ui {
namespace {

void showText(QWidget* window, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Close, window);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

QMenu* makeHelpMenu(QWidget* window) {
  auto* menu = new QMenu(QMenu::tr("&Help"), window);
  addCommand(*menu, QMenu::tr("&Keys and Mouse"), {"F1"}, QMenu::tr("List every key"),
             [window] { showShortcutSheet(window); });
  addCommand(*menu, QMenu::tr("&About Lamina"), {}, {}, [window] {
    showText(window, QMenu::tr("About Lamina"),
             QMenu::tr("<h3>Lamina %1</h3>Image stacks, with every processing step shown live.")
                 .arg(LAMINA_VERSION));
  });
  return menu;
}

}  // namespace lamina::ui
