#include "ui/commands/help_menu.h"

#include <QMenu>
#include <QMessageBox>

#include "ui/commands/commands.h"

namespace lamina::ui {
namespace {

QString sheetOfKeys() {
  const std::initializer_list<std::pair<QString, QString>> rows = {
      {QMenu::tr("Wheel, ← →"), QMenu::tr("Step through time, or else z")},
      {QMenu::tr("↑ ↓, Ctrl+← →"), QMenu::tr("Step along the next axis")},
      {QMenu::tr("Alt+wheel, Alt+← →"), QMenu::tr("Change the channel, or step by ten")},
      {"\\", QMenu::tr("Play or pause")},
      {QMenu::tr("Ctrl+wheel, + −"), QMenu::tr("Zoom about the pointer")},
      {QMenu::tr("Drag"), QMenu::tr("Pan")},
      {"4, 5", QMenu::tr("Fit to the window, 100%")},
      {"Shift+C", QMenu::tr("Automatic contrast")},
      {"Shift+Z", QMenu::tr("Composite or one channel")},
      {"I, Shift+P", QMenu::tr("The file's metadata, its axes and voxel size")},
      {"Ctrl+K, L", QMenu::tr("Add a step, or find a command")},
      {QMenu::tr("Hold B"), QMenu::tr("See the stack before the selected step")},
      {"Shift+B", QMenu::tr("Split between before and after")},
      {"M", QMenu::tr("Objects filled, as outlines or alone")},
      {QMenu::tr("Click, Ctrl+click"), QMenu::tr("Select a measured object, or one more")},
      {QMenu::tr("Delete, J"), QMenu::tr("Delete or merge the selected objects")},
      {"Esc", QMenu::tr("Stop playing, computing or loading")},
  };
  QString sheet = "<table cellspacing='6' style='white-space: pre'>";
  for (const auto& [keys, meaning] : rows)
    sheet += QString("<tr><td><b>%1</b>    </td><td>%2</td></tr>").arg(keys, meaning);
  return sheet + "</table>";
}

void showText(QWidget* window, const QString& title, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Close, window);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

}  // namespace

QMenu* makeHelpMenu(QWidget* window) {
  auto* menu = new QMenu(QMenu::tr("&Help"), window);
  addCommand(*menu, QMenu::tr("&Keys and Mouse"), {"F1"}, {},
             [window] { showText(window, QMenu::tr("Keys and Mouse"), sheetOfKeys()); });
  addCommand(*menu, QMenu::tr("&About Lamina"), {}, {}, [window] {
    showText(window, QMenu::tr("About Lamina"),
             QMenu::tr("<h3>Lamina %1</h3>Image stacks, with every processing step shown live.")
                 .arg(LAMINA_VERSION));
  });
  return menu;
}

}  // namespace lamina::ui
