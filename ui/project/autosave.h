#pragma once

#include <QLockFile>
#include <QTimer>
#include <memory>

#include "ui/files/errand.h"
#include "ui/project/project.h"

namespace lamina::ui {

/// Keeps one stack's unsaved work in a project file of its own, which is locked while this lives. The file
/// stays until it is discarded, so one without a lock is what a crash has left.
class Autosave : public QObject {
  Q_OBJECT

 public:
  /// Gives nothing while no work is unsaved.
  using Snapshot = std::function<std::optional<Project>()>;

  explicit Autosave(Snapshot snapshot);

  /// Until this is called, nothing is written. The folder is made when it is first needed.
  void keepIn(const QString& folder) { folder_ = folder; }
  /// The snapshot may have changed. It is taken within a second.
  void touch();
  /// Waits for a write that is under way, and removes the file.
  void discard();
  /// Goes on in a file that a crash has left. False if another program has it.
  bool adopt(const QString& file);
  bool busy() const { return due_.isActive() || writing_->busy(); }

 signals:
  /// Only the first time.
  void failed(const QString& reason);

 private:
  void write();
  void makeWriter();

  Snapshot snapshot_;
  QString folder_;
  QString file_;
  std::unique_ptr<QLockFile> lock_;
  /// Stands in while the recipe is one that cannot be written, as when a step waits for its second image.
  Recipe last_sound_recipe_;
  QTimer due_;
  bool has_failed_ = false;
  std::unique_ptr<Errand> writing_;
};

/// The autosaves in `folder` that no running program has, the newest first.
QStringList abandonedAutosaves(const QString& folder);

}  // namespace lamina::ui
