#include "ui/files/saver.h"

#include <QDir>
#include <QMessageBox>
#include <QPushButton>

#include "ui/dialogs/save_dialog.h"
#include "ui/dialogs/task_progress.h"
#include "ui/files/preferences.h"
#include "ui/text.h"
#include "ui/viewer.h"

namespace lamina::ui {
namespace {

/// "cells_gaussian", for the result of that step on cells.ome.tif.
QString proposedName(const preview::Request& request) {
  const QString name = withoutSuffix(qString(request.dataset->name));
  return request.step ? name + "_" + qString(request.recipe.steps[*request.step].op) : name + "_copy";
}

/// With %1 for the file's name.
QString questionOnSource(const preview::Request& request) {
  QString text = Saver::tr("%1 is the file that is open.");
  if (request.dataset->series.size() > 1)
    text += Saver::tr(" Its other series will be lost, since only the one on show is saved.");
  if (request.step)
    text += Saver::tr(
        " Its original voxels will be lost, and the recipe will run on the result when it is read again.");
  return text + Saver::tr(" Replace it?");
}

}  // namespace

Saver::Saver(Viewer& viewer, QWidget* window) : QObject(window), viewer_(viewer), window_(window) {}

void Saver::saveStack(const std::vector<std::filesystem::path>& sources) {
  const preview::Request& request = viewer_.request();
  const QString title =
      request.step
          ? tr("Save the Stack After Step %1 of %2").arg(*request.step + 1).arg(request.recipe.steps.size())
          : tr("Save the Source");
  auto* dialog = new SaveDialog(title, QDir(recentFolder()).filePath(proposedName(request)), window_);
  connect(dialog, &QDialog::accepted, this, [this, dialog, sources] {
    const std::filesystem::path path = dialog->chosenPath();
    std::error_code ignored;
    confirm(path, std::ranges::any_of(sources,
                                      [&](const auto& source) { return equivalent(source, path, ignored); }));
  });
  dialog->open();
}

void Saver::confirm(const std::filesystem::path& path, bool is_source) {
  if (!QFileInfo::exists(textOfPath(path))) return start(path, false);
  auto* question =
      new QMessageBox(QMessageBox::NoIcon, tr("Replace the File?"),
                      (is_source ? questionOnSource(viewer_.request()) : tr("%1 already exists. Replace it?"))
                          .arg(textOfPath(path.filename())),
                      QMessageBox::Cancel, window_);
  question->setTextFormat(Qt::PlainText);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setDefaultButton(QMessageBox::Cancel);
  const QPushButton* replace = question->addButton(tr("&Replace"), QMessageBox::DestructiveRole);
  connect(question, &QDialog::finished, this, [this, question, replace, path] {
    if (question->clickedButton() == replace) start(path, true);
  });
  question->open();
}

void Saver::start(const std::filesystem::path& path, bool overwrite) {
  showTaskProgress(viewer_, tr("Saving %1").arg(textOfPath(path.filename())), window_);
  // The save reads the files that steps name anew, and the picture is to agree with it.
  viewer_.rerun();
  viewer_.save(path, {.overwrite = overwrite, .compress = prefersCompression()});
}

}  // namespace lamina::ui
