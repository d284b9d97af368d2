#pragma once

#include "ui/files/opener.h"

namespace lamina::ui {

class StackPage;
class Workspace;

/// Finds a page for whatever the user opens.
class Reception : public QObject {
  Q_OBJECT

 public:
  /// Is given each page that a stack is about to open in.
  using Prepare = std::function<void(StackPage& page)>;

  explicit Reception(Workspace& workspace);

  /// Stacks, and recipes, which go to those stacks or else to the current one.
  void openFiles(const QStringList& paths);
  /// Each stack of the selection gets a page, and the first becomes the current one.
  void open(Input selection, Prepare prepare = {});
  bool busy() const { return sorting_.busy(); }

 signals:
  void failed(const QString& reason);

 private:
  StackPage& vacantPage();
  StackPage& openStack(Input input, const Prepare& prepare);

  Workspace& workspace_;
  Errand sorting_;
};

}  // namespace lamina::ui
