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

  /// Stacks, projects, and recipes, which go to those stacks or else to the current one.
  void openFiles(const QStringList& paths);
  /// Each stack or project of the selection gets a page, and the first stack becomes the current one.
  void open(Input selection, Prepare prepare = {});
  /// Opens what a crash has left as unsaved work.
  void recover(const QString& autosave);
  bool busy() const;

 signals:
  void failed(const QString& reason);

 private:
  /// An errand of its own, so that it stops no other.
  void send(Errand::Work work);
  void openProject(const std::filesystem::path& path);
  StackPage& pageForProject();
  StackPage& vacantPage();
  StackPage& openStack(Input input, const Prepare& prepare);

  Workspace& workspace_;
};

}  // namespace lamina::ui
