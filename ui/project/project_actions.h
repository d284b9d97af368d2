#pragma once

#include "ui/project/autosave.h"

class QAction;

namespace lamina::ui {

class StackPage;

/// One page's work as a project: opening it, saving it, and knowing whether any of it is unsaved.
///
/// Work is the recipe, the regions, and where the source is and how it is read. The view is saved with it,
/// but to look about is not a change.
class ProjectActions : public QObject {
  Q_OBJECT

 public:
  /// `page` owns this, and has made all that it gives access to.
  explicit ProjectActions(StackPage& page);

  /// Save Project, and Save Project As.
  const QList<QAction*>& actions() const { return actions_; }
  Autosave& autosave() { return autosave_; }
  /// Empty until the work has a file.
  const std::filesystem::path& path() const { return path_; }
  /// A project is here, but not yet its stack.
  bool awaitsSource() const { return awaited_.has_value(); }
  bool hasUnsavedWork() const;
  bool busy() const { return errand_.busy() || autosave_.busy(); }

  /// Takes the page over. If the source does not open, a notice offers to locate it.
  void resume(Project project, const std::filesystem::path& path);
  /// Likewise for what the file `autosave` holds, which is then unsaved work.
  void recover(Project project, const QString& autosave);
  /// Asks for a name if there is none. `then` runs only once the file has been written.
  void save(const std::function<void()>& then = {});

 signals:
  /// path() or hasUnsavedWork() may be different.
  void changed();
  void message(const QString& text);
  /// The source of a project cannot be opened.
  void failed(const QString& reason);

 private:
  Project snapshot() const;
  void saveAs(const std::function<void()>& then);
  void write(const std::filesystem::path& path, const std::function<void()>& then);
  void openSource();
  void offerToLocate();
  void locate();
  void relocate(const std::filesystem::path& found);
  void takeSource(const Input& input);
  void noteChange();

  StackPage& page_;
  QList<QAction*> actions_;
  std::filesystem::path path_;
  std::optional<Project> awaited_;
  std::vector<std::filesystem::path> source_paths_;
  /// The source is elsewhere, or is read in another way, than the file says.
  bool source_changed_ = false;
  /// Likewise for the names, colours and limits of channels.
  bool restyled_ = false;
  /// What the awaited source was called, once it has been located.
  std::string former_name_;
  Autosave autosave_;
  Errand errand_;
};

}  // namespace lamina::ui
