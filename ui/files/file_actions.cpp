#include "ui/files/file_actions.h"

#include <QDir>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>

#include "core/text.h"
#include "ui/commands/commands.h"
#include "ui/files/recent_files.h"
#include "ui/files/saver.h"
#include "ui/panels/notice_bar.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

QStringList localPathsIn(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths << url.toLocalFile();
  }
  return paths;
}

}  // namespace

FileActions::FileActions(Viewer& viewer, Opener& opener, RecipeActions& recipe_actions, NoticeBar& notices,
                         QWidget* window)
    : QObject(window),
      viewer_(viewer),
      opener_(opener),
      recipe_actions_(recipe_actions),
      notices_(notices),
      window_(window),
      saver_(new Saver(viewer, window)) {
  createMenu();
  window_->setAcceptDrops(true);
  window_->installEventFilter(this);

  connect(&opener_, &Opener::opened, this, &FileActions::adopt);
  connect(&opener_, &Opener::failed, this, [this](const QString& reason) { notices_.fail(reason); });
  connect(&viewer_, &Viewer::changed, this, [this] {
    save_->setEnabled(viewer_.frame().picture.has_value());
    if (std::exchange(input_.series, viewer_.view().series) != viewer_.view().series) describeInput();
  });
  connect(&viewer_, &Viewer::saved, this, [this](const preview::Saved& outcome) {
    if (!outcome.failure.empty()) return notices_.fail(qString(outcome.failure));
    emit message(outcome.cancelled ? tr("Nothing was saved.") : tr("Saved %1").arg(textOfPath(outcome.path)));
  });
}

void FileActions::createMenu() {
  menu_ = new QMenu(tr("&File"), window_);
  open_ = addCommand(*menu_, tr("&Open…"), {"Ctrl+O", "O"}, tr("Open a file, or several as one stack"),
                     [this] { askForFiles(false); });
  open_->setIcon(theme::icon(theme::Icon::Open));
  addCommand(*menu_, tr("Open &Folder…"), {"Ctrl+Shift+O"}, tr("Open a folder of slices"),
             [this] { askForFiles(true); });
  QMenu* recent = menu_->addMenu(tr("Open &Recent"));
  recent->setObjectName("recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
  addCommand(*menu_, tr("Open Sa&mple"), {}, tr("Open a generated volume of nuclei"),
             [this] { opener_.open({}); });
  menu_->addSeparator();
  save_ = addCommand(*menu_, tr("Save &As…"), {"Ctrl+Shift+S", "Ctrl+S", "S"},
                     tr("Save the stack as it is after the selected step"), [this] { saver_->askForName(); });
  save_->setIcon(theme::icon(theme::Icon::Save));
  save_->setEnabled(false);
  menu_->addSeparator();
  menu_->addActions(recipe_actions_.fileActions());
  menu_->addSeparator();
  addCommand(*menu_, tr("&Quit"), {"Ctrl+Q"}, {}, [this] { window_->close(); });
}

void FileActions::fillRecentMenu(QMenu& menu) {
  menu.clear();
  const QList<QStringList> entries = recentFiles();
  for (const QStringList& paths : entries) {
    QString text = QDir::toNativeSeparators(paths.front()).replace("&", "&&");
    if (paths.size() > 1) text += tr(" and %1 more").arg(paths.size() - 1);
    menu.addAction(text, this, [this, paths] { open(paths); });
  }
  menu.addSeparator();
  menu.addAction(tr("Clear the List"), this, &clearRecentFiles)->setEnabled(!entries.isEmpty());
}

void FileActions::askForFiles(bool folder) {
  auto* dialog = new QFileDialog(window_, folder ? tr("Open Folder") : tr("Open"), recentFolder());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setFileMode(folder ? QFileDialog::Directory : QFileDialog::ExistingFiles);
  if (!folder)
    dialog->setNameFilters(
        {tr("Images (%1)").arg(qString(join(io::readablePatterns(), " "))), tr("All files (*)")});
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { open(dialog->selectedFiles()); });
  dialog->open();
}

void FileActions::open(const QStringList& paths) {
  Input input;
  for (const QString& path : paths) {
    if (path.endsWith(".json", Qt::CaseInsensitive)) {
      recipe_actions_.loadRecipeFrom(pathOfText(path));
    } else {
      input.paths.push_back(pathOfText(path));
    }
  }
  if (!input.paths.empty()) opener_.open(std::move(input));
}

void FileActions::adopt(const Input& input, const std::shared_ptr<const io::Dataset>& dataset) {
  input_ = input;
  notices_.dismiss();
  for (const std::string& warning : dataset->warnings) notices_.warn(qString(warning));
  viewer_.setDataset(dataset, input.series);
  describeInput();

  QStringList paths;
  for (const std::filesystem::path& path : input.paths)
    paths << QDir::cleanPath(QFileInfo(textOfPath(path)).absoluteFilePath());
  if (!paths.isEmpty()) addRecentFiles(paths);
}

void FileActions::describeInput() {
  std::vector<std::string> options;
  if (input_.series != 0) options.insert(options.end(), {"--series", concat(input_.series)});
  if (!input_.options.axes.empty()) options.insert(options.end(), {"--axes", input_.options.axes});
  if (input_.options.spacing)
    options.insert(options.end(), {"--spacing", formatSize(*input_.options.spacing)});
  recipe_actions_.setInput(input_.paths, std::move(options));
}

bool FileActions::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) return false;
  auto* drop = static_cast<QDropEvent*>(event);
  const QStringList paths = localPathsIn(*drop->mimeData());
  if (paths.isEmpty()) return false;
  // Were a move accepted, the file manager would delete the files.
  drop->setDropAction(Qt::CopyAction);
  drop->accept();
  // Later, so that no dialog holds up the program that they come from.
  if (event->type() == QEvent::Drop) QTimer::singleShot(0, this, [this, paths] { open(paths); });
  return true;
}

}  // namespace lamina::ui
