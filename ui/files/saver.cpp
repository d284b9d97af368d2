#include "ui/files/saver.h"

#include <QBoxLayout>
#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>

#include "io/save.h"
#include "ui/files/recent_files.h"
#include "ui/widgets/label.h"
#include "ui/text.h"
#include "ui/viewer.h"
#include "ui/widgets/progress_bar.h"

namespace lamina::ui {
namespace {

/// Stays until the save has ended, however that comes about.
class SaveProgress : public QDialog {
 public:
  SaveProgress(Viewer& viewer, const QString& name, QWidget* parent) : QDialog(parent), viewer_(viewer) {
    setObjectName("save-progress");
    setWindowTitle(tr("Saving"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* label = new Label("saving");
    label->setText(tr("Saving %1").arg(name));
    auto* bar = new ProgressBar;
    bar->setMinimumWidth(360);
    auto* cancel = new QPushButton(tr("Cancel"));
    auto* column = new QVBoxLayout(this);
    column->setSpacing(12);
    column->addWidget(label);
    column->addWidget(bar);
    column->addWidget(cancel, 0, Qt::AlignRight);

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(&viewer, &Viewer::saved, this, &QDialog::accept);
    connect(&viewer, &Viewer::activityChanged, this, [this, bar] {
      if (viewer_.activity().kind == preview::Activity::Kind::Saving)
        bar->setFraction( viewer_.activity().fraction);
    });
  }

  void reject() override { viewer_.cancelSave(); }

 private:
  Viewer& viewer_;
};

}  // namespace

Saver::Saver(Viewer& viewer, QWidget* window) : QObject(window), viewer_(viewer), window_(window) {}

void Saver::askForName() {
  const preview::Request& request = *viewer_.frame().request;
  QString title = tr("Save As");
  QString name = QFileInfo(qString(request.dataset->name)).baseName();
  if (request.step) {
    title = tr("Save the Stack After Step %1 of %2").arg(*request.step + 1).arg(request.recipe.steps.size());
    name += "_" + qString(request.recipe.steps[*request.step].op);
  }
  QStringList filters;
  QStringList suffixes;
  for (const io::WritableFormat& format : io::writableFormats()) {
    suffixes << qString(format.suffix);
    filters << QString("%1 (*%2)").arg(qString(format.name), suffixes.back());
  }

  auto* dialog = new QFileDialog(window_, title, QDir(recentFolder()).filePath(name + suffixes.front()),
                                 filters.join(";;"));
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  // The question comes later, when the name has its suffix.
  dialog->setOption(QFileDialog::DontConfirmOverwrite);
  connect(dialog, &QDialog::accepted, this, [this, dialog, filters, suffixes] {
    QString path = dialog->selectedFiles().value(0);
    if (QFileInfo(path).suffix().isEmpty())
      path += suffixes.value(filters.indexOf(dialog->selectedNameFilter()), suffixes.front());
    saveAs(pathOfText(path));
  });
  dialog->open();
}

void Saver::saveAs(const std::filesystem::path& path) {
  if (!QFileInfo::exists(textOfPath(path))) return start(path, false);
  auto* question = new QMessageBox(QMessageBox::NoIcon, tr("Replace the File?"),
                                   tr("%1 already exists. Replace it?").arg(textOfPath(path.filename())),
                                   QMessageBox::Cancel, window_);
  question->setTextFormat(Qt::PlainText);
  question->setAttribute(Qt::WA_DeleteOnClose);
  question->setDefaultButton(QMessageBox::Cancel);
  const QPushButton* replace = question->addButton(tr("Replace"), QMessageBox::DestructiveRole);
  connect(question, &QDialog::finished, this, [this, question, replace, path] {
    if (question->clickedButton() == replace) start(path, true);
  });
  question->open();
}

void Saver::start(const std::filesystem::path& path, bool overwrite) {
  (new SaveProgress(viewer_, textOfPath(path.filename()), window_))->open();
  viewer_.save(path, overwrite);
}

}  // namespace lamina::ui
