#include "ui/dialogs/save_dialog.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QRegularExpression>

#include "io/save.h"
#include "ui/files/preferences.h"
#include "ui/text.h"

namespace lamina::ui {

SaveDialog::SaveDialog(const QString& title, const QString& proposal, QWidget* window)
    : QFileDialog(window, title) {
  setAttribute(Qt::WA_DeleteOnClose);
  // The system's own dialog has no room for a check box.
  setOptions(DontUseNativeDialog | DontConfirmOverwrite);
  setAcceptMode(AcceptSave);
  for (const io::WritableFormat& format : io::writableFormats()) {
    suffixes_ << qString(format.suffix);
    filters_ << QString("%1 (*%2)").arg(qString(format.name), suffixes_.back());
  }
  setNameFilters(filters_);
  setDirectory(QFileInfo(proposal).path());
  // Without a suffix, the name follows the choice of format.
  selectFile(QFileInfo(proposal).fileName());

  auto* compress = new QCheckBox(tr("Co&mpress without loss, where the format can"));
  compress->setObjectName("compress");
  compress->setChecked(prefersCompression());
  connect(compress, &QCheckBox::toggled, this, &setPrefersCompression);
  if (auto* grid = qobject_cast<QGridLayout*>(layout())) grid->addWidget(compress, grid->rowCount(), 1);
}

std::filesystem::path SaveDialog::chosenPath() const {
  const QString path = selectedFiles().value(0);
  return pathOfText(withoutSuffix(path) == path ? path + chosenSuffix() : path);
}

QString SaveDialog::chosenSuffix() const {
  return suffixes_.value(filters_.indexOf(selectedNameFilter()), suffixes_.value(0));
}

QString withoutSuffix(const QString& name) {
  const QRegularExpression suffix(R"((\.ome)?\.[a-z][a-z0-9]{1,3}(\.gz)?$)",
                                  QRegularExpression::CaseInsensitiveOption);
  return QString(name).remove(suffix);
}

}  // namespace lamina::ui
