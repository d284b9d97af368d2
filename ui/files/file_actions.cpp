#include "ui/files/file_actions.h"

#include <QDir>
#include <QFileDialog>
#include <QMenu>

#include "core/text.h"
#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/info_dialog.h"
#include "ui/dialogs/properties_dialog.h"
#include "ui/dialogs/raw_dialog.h"
#include "ui/files/preferences.h"
#include "ui/files/saver.h"
#include "ui/panels/notice_bar.h"
#include "ui/recipe/recipe_actions.h"
#include "ui/recipe/shell_command.h"
#include "ui/text.h"
#include "ui/theme/icons.h"
#include "ui/viewer.h"

namespace lamina::ui {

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

  connect(&opener_, &Opener::opened, this, &FileActions::adopt);
  connect(&opener_, &Opener::failed, &notices_, &NoticeBar::fail);
  connect(&opener_, &Opener::unrecognised, this, &FileActions::offerRawImport);
  connect(&recipe_actions_, &RecipeActions::failed, &notices_, &NoticeBar::fail);
  connect(&viewer_, &Viewer::changed, this, &FileActions::refresh);
  connect(&viewer_, &Viewer::taskEnded, this, [this](const preview::TaskEnd& outcome) {
    if (!outcome.path.empty()) notices_.withdraw(std::exchange(save_failure_, qString(outcome.failure)));
    if (!outcome.failure.empty()) return notices_.fail(qString(outcome.failure));
    if (outcome.path.empty()) return;
    emit message(outcome.cancelled ? tr("Nothing was saved.") : tr("Saved %1").arg(textOfPath(outcome.path)));
  });
  refresh();
}

void FileActions::openNext() const {
  opener_.openNext(input_.paths.front());
}

void FileActions::offerRawImport(const std::filesystem::path& path) {
  notices_.offer(tr("Import Raw…"), [this, path] { importRaw(path); });
}

void FileActions::refresh() {
  save_->setEnabled(viewer_.frame().picture.has_value());
  next_->setEnabled(input_.paths.size() == 1 && input_.paths.front().has_extension());
  for (QAction* action : {info_, properties_}) action->setEnabled(viewer_.dataset() != nullptr);
  if (std::exchange(input_.series, viewer_.view().series) != viewer_.view().series) describeInput();
}

void FileActions::createMenu() {
  menu_ = new QMenu(tr("&File"), window_);
  open_ = addCommand(*menu_, tr("&Open…"), {"Ctrl+O", "O"},
                     tr("Open stacks, a sequence of slices or a project"), [this] { askForFiles(false); });
  open_->setIcon(theme::icon(theme::Icon::Open));
  QAction* folder = addCommand(*menu_, tr("Open &Folder…"), {"Ctrl+Shift+O"}, tr("Open a folder of slices"),
                               [this] { askForFiles(true); });
  next_ = addCommand(*menu_, tr("Open &Next"), {"Shift+O"},
                     tr("Take the recipe to the next file of the folder"), [this] { emit nextRequested(); });
  QMenu* recent = menu_->addMenu(tr("Open &Recent"));
  recent->setObjectName("recent");
  connect(recent, &QMenu::aboutToShow, this, [this, recent] { fillRecentMenu(*recent); });
  addCommand(*menu_, tr("Import Ra&w…"), {}, tr("Open a file of bare voxels, with a preview"), [this] {
    askForFile(window_, {tr("Import Raw"), recentFolder()},
               [this](const std::filesystem::path& path) { importRaw(path); });
  });
  QAction* sample = addCommand(*menu_, tr("Open Sa&mple"), {}, tr("Open a generated volume of nuclei"),
                               [this] { emit inputChosen({}); });
  ways_in_ = {open_, folder, sample};
  menu_->addSeparator();
  save_ = addCommand(*menu_, tr("Save &As…"), {"Ctrl+Shift+S", "Ctrl+S", "S"},
                     tr("Save the stack as it is after the selected step"),
                     [this] { saver_->saveStack(input_.paths); });
  save_->setIcon(theme::icon(theme::Icon::Save));
  menu_->addSeparator();
  info_ = addCommand(*menu_, tr("Show &Info"), {"I", "Ctrl+I"}, tr("Read the file's metadata"),
                     [this] { (new InfoDialog(*viewer_.dataset(), input_.series, window_))->show(); });
  info_->setIcon(theme::icon(theme::Icon::Info));
  properties_ = addCommand(*menu_, tr("A&xes and Voxel Size…"), {"Shift+P", "Ctrl+Shift+P"},
                           tr("Correct what the file says about its planes and their size"),
                           [this] { askForProperties(); });
  properties_->setProperty(CommandPalette::kOtherNames,
                           QStringList{"Properties", "Set Scale", "Stack to Hyperstack", "Calibration"});
  menu_->addSeparator();
  menu_->addActions(recipe_actions_.fileActions());
  menu_->addSeparator();
  addCommand(*menu_, tr("Clo&se"), {"Ctrl+W", "W"}, tr("Close this stack, and give its memory back"),
             [this] { emit closeRequested(); });
  addCommand(*menu_, tr("Close All"), {"Ctrl+Shift+W", "Shift+W"}, tr("Close every stack"),
             [this] { emit closeAllRequested(); });
  addCommand(*menu_, tr("&Quit"), {"Ctrl+Q"}, {}, [this] { window_->window()->close(); });
}

void FileActions::fillRecentMenu(QMenu& menu) {
  menu.clear();
  const QList<QStringList> entries = recentFiles();
  for (const QStringList& paths : entries) {
    QString text = QDir::toNativeSeparators(paths.front()).replace("&", "&&");
    if (paths.size() > 1) text += tr(" and %1 more").arg(paths.size() - 1);
    menu.addAction(text, this, [this, paths] { emit openRequested(paths); });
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
        {tr("Images and projects (*.lamina %1)").arg(qString(join(io::readablePatterns(), " "))),
         tr("All files (*)")});
  dialog->setOption(QFileDialog::HideNameFilterDetails);
  connect(dialog, &QDialog::accepted, this, [this, dialog] { emit openRequested(dialog->selectedFiles()); });
  dialog->open();
}

void FileActions::importRaw(const std::filesystem::path& path) {
  auto* dialog = new RawDialog(path, viewer_.options(), window_);
  connect(dialog, &QDialog::accepted, this, [this, dialog] {
    notices_.dismiss();
    emit inputChosen(dialog->input());
  });
  dialog->open();
}

void FileActions::askForProperties() {
  const auto reopen = [this, input = input_](const io::OpenOptions& options) {
    opener_.open({input.paths, options, input.series});
  };
  (new PropertiesDialog(viewer_.dataset()->series[input_.series].source->info(),
                        std::ssize(viewer_.dataset()->series), input_.options, reopen, window_))
      ->open();
}

void FileActions::adopt(const Input& input, const std::shared_ptr<const io::Dataset>& dataset) {
  if (viewer_.dataset() != nullptr) notices_.dismiss();
  for (const std::string& warning : dataset->warnings) notices_.warn(qString(warning));
  const StackInfo& info = dataset->series[input.series].source->info();
  const std::optional<StackInfo> before =
      viewer_.dataset() != nullptr ? std::optional(viewer_.dataset()->series[input_.series].source->info())
                                   : std::nullopt;
  // Another voxel size is no reason to lose the contrast, the names and the place.
  const bool is_same = before && input.paths == input_.paths && input.series == input_.series &&
                       info.shape == before->shape && info.type == before->type;
  const bool is_sibling = before && !input.paths.empty() && !input_.paths.empty() && info.shape.c > 1 &&
                          info.shape.c == before->shape.c;
  const ViewState view = viewer_.view();
  viewer_.setDataset(dataset, input.series);
  if (is_same) {
    viewer_.restoreView(view);
  } else if (is_sibling) {
    viewer_.editView([&](ViewState& next) { next.styles = view.styles; });
  }
  input_ = input;
  describeInput();
  refresh();
  if (input.options.raw) setLastRawFormat(*input.options.raw);

  QStringList paths;
  for (const std::filesystem::path& path : input.paths)
    paths << QDir::cleanPath(QFileInfo(textOfPath(path)).absoluteFilePath());
  if (!paths.isEmpty()) addRecentFiles(paths);
}

void FileActions::describeInput() {
  std::vector<std::string> options = readingOptionsOf(input_.options);
  if (input_.series != 0) options.insert(options.begin(), {"--series", concat(input_.series)});
  if (!viewer_.dataset()->warnings.empty()) options.emplace_back("--allow-partial");
  recipe_actions_.setInput(input_.paths, std::move(options));
}

}  // namespace lamina::ui
