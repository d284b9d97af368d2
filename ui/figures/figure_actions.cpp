#include "ui/figures/figure_actions.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>

#include "figure/mp4.h"
#include "figure/saving.h"
#include "ui/canvas/slice_view.h"
#include "ui/commands/command_palette.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/file_dialogs.h"
#include "ui/dialogs/save_dialog.h"
#include "ui/figures/figure_dialog.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/theme/icons.h"

namespace lamina::ui {
namespace {

/// Nothing if that is the whole slice.
std::optional<preview::Region> regionInView(const Viewport& viewport, const Shape& shape) {
  const auto voxels = [](const Interval& shown, Index limit) {
    return Range{static_cast<Index>(std::floor(shown.low)), static_cast<Index>(std::ceil(shown.high))}.within(
        {0, limit});
  };
  const preview::Region region{voxels(rowsInView(viewport), shape.y),
                               voxels(columnsInView(viewport), shape.x)};
  if (region.y.empty() || region.x.empty() || region == preview::Region{{0, shape.y}, {0, shape.x}})
    return std::nullopt;
  return region;
}

}  // namespace

FigureActions::FigureActions(Viewer& viewer, const SliceView& view, QWidget* window)
    : QObject(window),
      viewer_(viewer),
      view_(view),
      window_(window),
      tasks_(new FigureTasks(viewer, window)),
      menu_(new QMenu(tr("Fi&gure"), window)),
      export_(addCommand(*menu_, tr("&Export Figure or Movie…"), {"Shift+F", "Ctrl+Shift+F"},
                         tr("Make a figure, a montage or a movie of what is on show"),
                         [this] { openDialog(); })),
      copy_(addCommand(*menu_, tr("&Copy the Picture"), {"C"}, tr("Put what is on show on the clipboard"),
                       [this] { copy(onShow(), 0); })) {
  export_->setIcon(theme::icon(theme::Icon::Figure));
  export_->setProperty(CommandPalette::kOtherNames,
                       QStringList{"Make Montage", "Flatten", "AVI", "MP4", "Screenshot"});
  copy_->setIcon(theme::icon(theme::Icon::Copy));
  copy_->setProperty(CommandPalette::kOtherNames, QStringList{"Copy to System"});
  menu_->addSeparator();
  addMark(tr("&Scale Bar"), tr("Show a bar of a round length"), &Marks::scale_bar);
  addMark(tr("Colour &Bar"), tr("Show each channel's colours and limits"), &Marks::colour_bar);
  addMark(tr("&Time Stamp"), tr("Show the time since the first time point"), &Marks::time_stamp);
  addMark(tr("Captio&ns"),
          tr("Show the names of the channels in their colours. To name one, double-click it in the list"),
          &Marks::captions);
  menu_->addSeparator();
  side_by_side_ = addCommand(
      *menu_, tr("Channels Si&de by Side"), {}, tr("A panel for each channel, and one for their blend"),
      [this] { viewer_.editView([](ViewState& state) { state.setApart(!state.isApart()); }); });
  side_by_side_->setCheckable(true);

  connect(&viewer_, &Viewer::changed, this, &FigureActions::refresh);
  connect(&viewer_, &Viewer::datasetChanged, this,
          [this] { choices_ = {.marks = figure::usualMarks(viewer_.shadedInfo())}; });
  refresh();
}

void FigureActions::addMark(const QString& text, const QString& tip, bool Marks::*mark) {
  QAction* action = addCommand(*menu_, text, {}, tip, [this, mark] {
    viewer_.editView([mark](ViewState& view) { view.marks.*mark = !(view.marks.*mark); });
  });
  action->setCheckable(true);
  marks_.emplace_back(action, mark);
}

void FigureActions::refresh() {
  const bool has_picture = viewer_.frame().picture.has_value();
  const Shape& shape = viewer_.shadedInfo().shape;
  for (QAction* action : {export_, copy_}) action->setEnabled(has_picture);
  for (const auto& [action, mark] : marks_) {
    action->setEnabled(has_picture && (mark != &Marks::time_stamp || shape.t > 1) &&
                       (mark != &Marks::captions || shape.c > 1));
    action->setChecked(viewer_.view().marks.*mark);
  }
  side_by_side_->setEnabled(has_picture && shape.c > 1);
  side_by_side_->setChecked(viewer_.view().isApart());
}

figure::Figure FigureActions::onShow() const {
  const ViewState& view = viewer_.view();
  const bool is_slice = view.sight.cut.view == views::View::XY;
  const std::optional<preview::Picture>& picture = viewer_.frame().picture;
  const Annotator* annotator = view_.annotator();
  return {.position = view.position,
          .sight = view.sight,
          .region = is_slice ? regionInView(view_.viewport(), viewer_.info().shape) : std::nullopt,
          .appearance = static_cast<const Appearance&>(view),
          .marks = view.marks,
          .paint = picture && annotator != nullptr ? annotator->paintFor(*picture) : std::nullopt};
}

void FigureActions::openDialog() {
  const ViewState& view = viewer_.view();
  choices_.side_by_side = view.isApart();
  for (const auto& [action, mark] : marks_) choices_.marks.*mark = choices_.marks.*mark || view.marks.*mark;
  auto* dialog = new FigureDialog(onShow(), viewer_.shadedInfo(), choices_, *tasks_, window_);
  connect(dialog, &FigureDialog::copyRequested, this, &FigureActions::copy);
  connect(dialog, &FigureDialog::saveRequested, this,
          [this, dialog](const figure::Figure& figure, const figure::Layout& layout) {
            askForName(dialog, figure, layout);
          });
  // What it says of the stack would be out of date.
  connect(&viewer_, &Viewer::datasetChanged, dialog, &QDialog::reject);
  dialog->open();
}

void FigureActions::copy(const figure::Figure& figure, std::size_t frame) {
  tasks_->draw(figure, frame, [this](const FigureTasks::Outcome& outcome) {
    QGuiApplication::clipboard()->setImage(outcome.image);
    emit message(
        tr("Copied a picture of %1 × %2 pixels.").arg(outcome.image.width()).arg(outcome.image.height()));
    for (const QString& warning : outcome.warnings) emit warned(warning);
  });
}

void FigureActions::askForName(QDialog* dialog, const figure::Figure& figure, const figure::Layout& layout) {
  const bool as_mp4 = figure.movie && figure::canWriteMp4();
  const QString name =
      withoutSuffix(qString(viewer_.dataset()->name)) + (figure.movie ? "_movie" : "_figure");
  const QString pictures = figure.movie ? tr("Numbered PNG files (*.png)") : tr("PNG pictures (*.png)");
  askForNewFile(
      dialog,
      {figure.movie ? tr("Save the Movie") : tr("Save the Figure"),
       QDir(recentFolder()).filePath(name + (as_mp4 ? ".mp4" : ".png")),
       as_mp4 ? tr("MP4 movie (*.mp4)") + ";;" + pictures : pictures},
      [=, this](const std::filesystem::path& path) { confirmAndSave(dialog, figure, layout, path); });
}

void FigureActions::confirmAndSave(QDialog* dialog, const figure::Figure& figure,
                                   const figure::Layout& layout, const std::filesystem::path& path) {
  const auto ask = [dialog](const QString& text, QMessageBox::StandardButton button) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, dialog->windowTitle(), text, button, dialog);
    box->setTextFormat(Qt::PlainText);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setDefaultButton(button);
    box->open();
    return box;
  };
  std::vector<std::filesystem::path> files;
  try {
    files = figure::filesOf(figure, layout, path);
  } catch (const UsageError& error) {
    ask(error.what(), QMessageBox::Ok);
    return;
  }
  const auto save = [=, this, first = files.front()](bool overwrite) {
    dialog->accept();
    tasks_->save(figure, path, first, overwrite, [this](const FigureTasks::Outcome& outcome) {
      for (const QString& warning : outcome.warnings) emit warned(warning);
    });
  };
  const auto taken =
      std::ranges::find_if(files, [](const auto& file) { return QFileInfo::exists(textOfPath(file)); });
  // The file dialog has asked about the name itself, but not about numbered ones.
  if (taken == files.end() || *taken == path) return save(taken != files.end());
  QMessageBox* question =
      ask(tr("%1 already exists. Replace the numbered files?").arg(textOfPath(taken->filename())),
          QMessageBox::Cancel);
  const QPushButton* replace = question->addButton(tr("&Replace"), QMessageBox::DestructiveRole);
  connect(question, &QDialog::finished, this, [question, replace, save] {
    if (question->clickedButton() == replace) save(true);
  });
}

}  // namespace lamina::ui
