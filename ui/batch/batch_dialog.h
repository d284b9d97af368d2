#pragma once

#include <QDialog>

#include "ui/batch/batch_runner.h"
#include "ui/files/errand.h"

class QCheckBox;
class QTimer;

namespace lamina::ui {

class BatchForm;
class BatchList;
class Label;
class ProgressBar;

/// Lists what a batch would do as it is set up, runs it, and shows what came of it. The window stays usable.
class BatchDialog : public QDialog {
  Q_OBJECT

 public:
  BatchDialog(CrewFactory make_crew, QWidget* window);

  BatchForm& form() { return *form_; }
  bool running() const { return runner_.busy(); }
  bool idle() const;
  /// Asks whether to stop the running batch, and if so calls `then` once it has stopped.
  void askToStop(const std::function<void()>& then);
  void reject() override;

 signals:
  void runningChanged(bool running);
  void openRequested(const QStringList& paths);

 protected:
  void showEvent(QShowEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  /// What the choices come to.
  struct Preview;

  void layOut();
  void followRunner();
  BatchChoices choices() const;
  void previewSoon();
  void preview();
  void showPreview(const Preview& preview);
  void showPlan(const batch::Batch& batch, const batch::Report& report);
  void showProgress(const batch::Progress& progress);
  void showReport(const batch::Report& report);
  void runOrStop();
  void addNote(const QString& note);
  void say(const QString& text, const QColor& colour);
  void enableControls();

  CrewFactory make_crew_;
  BatchForm* form_;
  BatchList* list_;
  Label* details_;
  Label* notes_;
  Label* obstacle_;
  QCheckBox* replace_;
  ProgressBar* bar_;
  Label* verdict_;
  QPushButton* copy_;
  QPushButton* open_table_;
  QPushButton* open_folder_;
  QPushButton* close_;
  QPushButton* run_;
  QTimer* pause_;
  bool can_run_ = false;
  /// Of the batch that is listed.
  std::filesystem::path folder_;
  Errand previewing_;
  BatchRunner runner_;
};

}  // namespace lamina::ui
