#include "ui/dialogs/file_dialogs.h"

#include <QFileDialog>

#include "ui/text.h"

namespace lamina::ui {
namespace {

QFileDialog* dialogFor(QWidget* owner, const FileQuestion& question, const FileChosen& chosen) {
  auto* dialog = new QFileDialog(owner, question.title, question.start, question.filters);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QFileDialog::fileSelected, owner,
                   [chosen](const QString& path) { chosen(pathOfText(path)); });
  return dialog;
}

}  // namespace

void askForFile(QWidget* owner, const FileQuestion& question, const FileChosen& chosen) {
  QFileDialog* dialog = dialogFor(owner, question, chosen);
  dialog->setFileMode(QFileDialog::ExistingFile);
  dialog->open();
}

void askForFiles(QWidget* owner, const FileQuestion& question,
                 const std::function<void(const QStringList&)>& chosen) {
  QFileDialog* dialog = dialogFor(owner, question, [](const std::filesystem::path&) {});
  dialog->setFileMode(QFileDialog::ExistingFiles);
  QObject::connect(dialog, &QFileDialog::filesSelected, owner, chosen);
  dialog->open();
}

void askForFolder(QWidget* owner, const FileQuestion& question, const FileChosen& chosen) {
  QFileDialog* dialog = dialogFor(owner, question, chosen);
  dialog->setFileMode(QFileDialog::Directory);
  dialog->open();
}

void askForNewFile(QWidget* owner, const FileQuestion& question, const FileChosen& chosen) {
  QFileDialog* dialog = dialogFor(owner, question, chosen);
  dialog->setAcceptMode(QFileDialog::AcceptSave);
  dialog->setDefaultSuffix(QFileInfo(question.start).suffix());
  dialog->open();
}

}  // namespace lamina::ui
