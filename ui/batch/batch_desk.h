#pragma once

#include <QObject>
#include <QPointer>
#include <functional>

class QWidget;

namespace lamina::batch {
struct Crew;
}

namespace lamina::ui {

class BatchDialog;
class Reception;
class StackPage;
class Workspace;

/// The window's one batch dialog, which it keeps in step with the stack that it was opened from.
class BatchDesk : public QObject {
 public:
  /// Batches run on the processor until setCrew() is called.
  BatchDesk(Workspace& workspace, Reception& reception, QWidget* window);
  ~BatchDesk() override;

  /// It is called for each run, off the GUI thread. Call this before the dialog is first shown.
  void setCrew(std::function<batch::Crew()> make_crew);
  bool idle() const;
  /// Whether the window may close now. If a batch is running it asks, and may close the window later.
  bool releaseWindow();

 private:
  void takeIn(StackPage& page);
  void showDialog();
  void offerRecipeOf(StackPage& page);

  Workspace& workspace_;
  Reception& reception_;
  QWidget* window_;
  std::function<batch::Crew()> make_crew_;
  BatchDialog* dialog_ = nullptr;
  /// The page whose recipe the dialog has.
  QPointer<QObject> source_;
};

}  // namespace lamina::ui
