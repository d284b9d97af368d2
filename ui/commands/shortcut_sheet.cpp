#include "ui/commands/shortcut_sheet.h"

#include <QBoxLayout>
#include <QDialog>
#include <QMenuBar>
#include <QScrollArea>

#include "ui/dialogs/screen_fit.h"
#include "ui/widgets/label.h"

namespace lamina::ui {
namespace {

struct SheetSection {
  QString title{};
  /// What it does, and its keys.
  QList<std::pair<QString, QString>> rows{};
};

/// These are no commands, so no menu knows them.
SheetSection gesturesOfImage() {
  return {QMenu::tr("On the image"),
          {
              {QMenu::tr("Step through time or z"), QMenu::tr("Wheel   ← →")},
              {QMenu::tr("Step along the next axis"), "↑ ↓   Ctrl+← →"},
              {QMenu::tr("Channel, or ten steps"), QMenu::tr("Alt+wheel   Alt+← →")},
              {QMenu::tr("Zoom about the pointer"), QMenu::tr("Ctrl+wheel")},
              {QMenu::tr("Pan"), QMenu::tr("Drag   Space+drag")},
              {QMenu::tr("Turn, pan in other views"), QMenu::tr("Drag   Shift+drag")},
              {QMenu::tr("Move, resize a region"), QMenu::tr("Arrows   Ctrl+arrows")},
              {QMenu::tr("See it before the step"), QMenu::tr("Hold B")},
              {QMenu::tr("Select objects"), QMenu::tr("Click   Ctrl+click")},
              {QMenu::tr("Delete what is selected"), QMenu::tr("Del")},
              {QMenu::tr("Stop"), QMenu::tr("Esc")},
          }};
}

void addCommandsOf(const QMenu& menu, SheetSection& section) {
  constexpr qsizetype kMostKeysListed = 2;
  for (const QAction* action : menu.actions()) {
    if (const QMenu* submenu = QMenu::menuInAction(action)) addCommandsOf(*submenu, section);
    QStringList keys;
    for (const QKeySequence& key : action->shortcuts().mid(0, kMostKeysListed))
      keys << key.toString(QKeySequence::NativeText);
    if (!keys.isEmpty()) section.rows.emplace_back(action->text().remove('&').remove("…"), keys.join("   "));
  }
}

QWidget* widgetOfSection(const SheetSection& section) {
  auto* widget = new QWidget;
  auto* lines = new QVBoxLayout(widget);
  lines->setContentsMargins(0, 0, 0, 10);
  lines->setSpacing(2);
  lines->addWidget(Label::heading(section.title));
  for (const auto& [meaning, keys] : section.rows) {
    auto* line = new QHBoxLayout;
    line->setSpacing(16);
    for (const bool is_keys : {false, true}) {
      auto* label = new Label(is_keys ? "keys" : "meaning", is_keys ? theme::kAccentText : theme::kText);
      label->setText(is_keys ? keys : meaning);
      line->addWidget(label, is_keys ? 0 : 1);
    }
    lines->addLayout(line);
  }
  return widget;
}

/// Each section goes to the column that is then the shortest.
QWidget* columnsOfSections(const QList<SheetSection>& sections) {
  auto* sheet = new QWidget;
  auto* row = new QHBoxLayout(sheet);
  row->setContentsMargins(20, 16, 20, 6);
  row->setSpacing(36);
  std::array<std::pair<qsizetype, QVBoxLayout*>, 3> columns{};
  for (auto& [lines, column] : columns) {
    column = new QVBoxLayout;
    column->setSpacing(4);
    column->setAlignment(Qt::AlignTop);
    row->addLayout(column);
  }
  for (const SheetSection& section : sections) {
    auto& [lines, column] =
        *std::ranges::min_element(columns, {}, [](const auto& each) { return each.first; });
    lines += section.rows.size() + 2;
    column->addWidget(widgetOfSection(section));
  }
  return sheet;
}

}  // namespace

void showShortcutSheet(QWidget* window) {
  delete window->findChild<QDialog*>("shortcuts");
  QList<SheetSection> sections{gesturesOfImage()};
  for (const QAction* entry : window->findChild<QMenuBar*>()->actions()) {
    SheetSection section{entry->iconText()};
    addCommandsOf(*QMenu::menuInAction(entry), section);
    if (!section.rows.isEmpty()) sections << section;
  }

  auto* dialog = new QDialog(window);
  dialog->setObjectName("shortcuts");
  dialog->setWindowTitle(QMenu::tr("Keys and Mouse"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  auto* area = new QScrollArea;
  area->setFrameShape(QFrame::NoFrame);
  area->setWidgetResizable(true);
  area->setWidget(columnsOfSections(sections));
  auto* layout = new QVBoxLayout(dialog);
  layout->setContentsMargins({});
  layout->addWidget(area);
  resizeWithinScreen(*dialog, area->widget()->sizeHint() + QSize(theme::kScrollBarWidth, 0));
  dialog->show();
}

}  // namespace lamina::ui
