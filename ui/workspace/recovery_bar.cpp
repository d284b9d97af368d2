#include "ui/workspace/recovery_bar.h"

#include <QBoxLayout>
#include <QDir>

#include "ui/project/autosave.h"
#include "ui/text.h"
#include "ui/widgets/buttons.h"
#include "ui/workspace/reception.h"

namespace lamina::ui {
namespace {

/// What the user knows the work by. Empty if the file is not one that this Lamina reads.
QString subjectOfAutosave(const QString& file) {
  try {
    const Project project = loadProject(pathOfText(file));
    if (!project.autosave_of.empty()) return textOfPath(project.autosave_of.filename());
    if (project.source.paths.empty()) return QObject::tr("the sample");
    return QDir(textOfPath(project.source.paths.front())).dirName();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

RecoveryBar::RecoveryBar(Reception& reception) : reception_(reception) {
  setObjectName("recovery");
  QToolButton* discard = textButton("discard", tr("Discard"), tr("Delete that work for good"));
  auto* row = static_cast<QBoxLayout*>(layout());
  row->insertWidget(row->count() - 1, discard, 0, Qt::AlignVCenter);
  connect(discard, &QToolButton::clicked, this, [this] {
    for (const QString& file : takeFiles()) QFile::remove(file);
  });
}

void RecoveryBar::lookIn(const QString& folder) {
  folder_ = folder;
  looking_.start([this, folder](const Job& /*job*/) -> Errand::Finish {
    QStringList files;
    QStringList subjects;
    for (const QString& file : abandonedAutosaves(folder)) {
      const QString subject = subjectOfAutosave(file);
      if (subject.isEmpty()) continue;
      files << file;
      subjects << subject;
    }
    return [this, files, subjects] {
      files_ = files;
      if (files.isEmpty()) return;
      warn(tr("Lamina ended before your work on %1 was saved.")
               .arg(QLocale(QLocale::English).createSeparatedList(subjects)));
      offer(tr("Restore"), [this] {
        for (const QString& file : takeFiles()) reception_.recover(file);
      });
    };
  });
}

QStringList RecoveryBar::takeFiles() {
  QStringList files = abandonedAutosaves(folder_);
  files.removeIf([this](const QString& file) { return !files_.contains(file); });
  dismiss();
  return files;
}

}  // namespace lamina::ui
