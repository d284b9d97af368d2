#pragma once

#include <QList>
#include <QPointer>
#include <functional>

#include "ui/workspace/workspace.h"

namespace lamina::ui {

/// Closes stacks, once the user has said what is to become of their unsaved work. Nothing is closed or
/// discarded until all questions have been answered.
class StackCloser {
 public:
  StackCloser(Workspace& workspace, QWidget* window) : workspace_(workspace), window_(window) {}

  /// At first it asks nothing.
  void setAsking(bool asking) { asking_ = asking; }
  void close(const std::vector<StackPage*>& pages);
  /// For a page that is to go on to another stack. Its recipe and regions go along, so only a project's file
  /// can lose by that.
  void leaveProject(StackPage& page, const std::function<void()>& then);
  /// Whether the window may close now. If not, it is closed again after the last answer.
  bool releaseWindow();

 private:
  using Pages = QList<QPointer<StackPage>>;

  bool mustAskAbout(const StackPage* page) const;
  void confirm(Pages pages, const std::function<void()>& then);

  Workspace& workspace_;
  QWidget* window_;
  QPointer<QWidget> question_;
  bool asking_ = false;
};

}  // namespace lamina::ui
