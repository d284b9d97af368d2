#pragma once

#include <QMainWindow>

#include "ui/batch/batch_desk.h"
#include "ui/workspace/reception.h"
#include "ui/workspace/stack_closer.h"
#include "ui/workspace/stage.h"
#include "ui/workspace/window_actions.h"

class QSplitter;

namespace lamina::ui {

class RecoveryBar;

/// Holds the pages of the open stacks, and shows the menus and panels of the current one.
class MainWindow : public QMainWindow {
 public:
  MainWindow(preview::Options options, bool try_interop);
  ~MainWindow() override;

  Workspace& workspace() { return workspace_; }
  Reception& reception() { return reception_; }
  BatchDesk& batchDesk() { return batch_; }

  // Those of the current page.
  StackPage& page() { return workspace_.current(); }
  Opener& opener() { return page().opener(); }
  RecipeDocument& document() { return page().document(); }
  RegionDocument& regions() { return page().regions(); }
  Viewer& viewer() { return page().viewer(); }
  SliceView& sliceView() { return page().sliceView(); }

  /// From now on closing with unsaved work asks, and such work is saved in `folder` as it is done. What a
  /// crash has left there is offered back. A window that nobody is at goes without.
  void guardWork(const QString& folder);

  /// The window shows all that it is going to, until the user does something.
  bool idle() const;

 protected:
  bool event(QEvent* event) override;
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  void takeIn(StackPage& page);
  void followWorkspace();
  void restoreLayout();
  void rememberLayout() const;

  Stage* stage_;
  Workspace workspace_;
  Reception reception_;
  BatchDesk batch_;
  StackCloser closer_;
  WindowActions actions_;
  RecoveryBar* recovery_;
  QString autosave_folder_;
  QMenu* help_menu_;
  /// Each holds that part of every page.
  QWidget* headers_;
  QWidget* sidebars_;
  QWidget* status_bars_;
  QSplitter* splitter_ = nullptr;
  /// The page whose menus are in the bar.
  QPointer<StackPage> presented_;
};

}  // namespace lamina::ui
