#include "ui/project/autosave.h"

#include <QDir>
#include <QUuid>

#include "io/atomic_file.h"
#include "ui/text.h"

namespace lamina::ui {
namespace {

/// Null if a running program has it.
std::unique_ptr<QLockFile> lockAutosave(const QString& file) {
  auto lock = std::make_unique<QLockFile>(file + ".lock");
  // However old it is, a lock holds for as long as its program runs.
  lock->setStaleLockTime(0);
  return lock->tryLock(0) ? std::move(lock) : nullptr;
}

}  // namespace

Autosave::Autosave(Snapshot snapshot) : snapshot_(std::move(snapshot)) {
  due_.setSingleShot(true);
  due_.setInterval(1000);
  connect(&due_, &QTimer::timeout, this, &Autosave::write);
  makeWriter();
}

void Autosave::makeWriter() {
  writing_ = std::make_unique<Errand>();
  connect(writing_.get(), &Errand::failed, this, [this](const QString& reason) {
    if (!std::exchange(has_failed_, true)) emit failed(reason);
  });
}

void Autosave::touch() {
  if (!folder_.isEmpty() && !due_.isActive()) due_.start();
}

void Autosave::discard() {
  due_.stop();
  if (file_.isEmpty()) return;
  makeWriter();
  QFile::remove(std::exchange(file_, {}));
  lock_.reset();
}

bool Autosave::adopt(const QString& file) {
  std::unique_ptr<QLockFile> lock = lockAutosave(file);
  if (!lock) return false;
  discard();
  file_ = file;
  lock_ = std::move(lock);
  return true;
}

void Autosave::write() {
  // Two writes at once could end in the wrong order.
  if (writing_->busy()) return due_.start();
  std::optional<Project> project = snapshot_();
  if (!project) return discard();
  try {
    checkRecipe(project->recipe);
    last_sound_recipe_ = project->recipe;
  } catch (const UsageError&) {
    project->recipe = last_sound_recipe_;
  }
  if (file_.isEmpty()) {
    QDir().mkpath(folder_);
    file_ = QDir(folder_).filePath(QUuid::createUuid().toString(QUuid::Id128) + qString(kProjectSuffix));
    lock_ = lockAutosave(file_);
  }
  writing_->start(
      [path = pathOfText(file_), project = std::move(*project)](const Job& /*job*/) -> Errand::Finish {
        io::writeTextFile(path, projectToJson(project, {}), true);
        return [] {};
      });
}

QStringList abandonedAutosaves(const QString& folder) {
  QStringList files;
  for (const QFileInfo& file :
       QDir(folder).entryInfoList({"*" + qString(kProjectSuffix)}, QDir::Files, QDir::Time)) {
    if (lockAutosave(file.filePath())) files << file.filePath();
  }
  return files;
}

}  // namespace lamina::ui
