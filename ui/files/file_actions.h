#pragma once

#include <QObject>

#include "ui/files/opener.h"

class QAction;
class QMenu;
class QWidget;

namespace lamina::ui {

class NoticeBar;
class RecipeActions;
class Saver;
class Viewer;

/// The File menu of one stack.
class FileActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this.
  FileActions(Viewer& viewer, Opener& opener, RecipeActions& recipe_actions, NoticeBar& notices,
              QWidget* window);

  QMenu* menu() const { return menu_; }
  QAction* openAction() const { return open_; }
  QAction* saveAction() const { return save_; }
  QAction* infoAction() const { return info_; }
  /// For a file, a folder and the sample.
  const QList<QAction*>& openingActions() const { return ways_in_; }

  /// What is on show.
  const Input& input() const { return input_; }
  /// Puts a button for it beside the notice.
  void offerRawImport(const std::filesystem::path& path);
  /// Takes the tab on to the next file of the folder.
  void openNext() const;

 signals:
  /// For the status bar.
  void message(const QString& text);
  // For the window, which knows where another stack goes.
  void openRequested(const QStringList& paths);
  void inputChosen(const lamina::ui::Input& input);
  void closeRequested();
  void closeAllRequested();
  /// Whoever agrees calls openNext().
  void nextRequested();

 private:
  void createMenu();
  void refresh();
  void askForProperties();
  void importRaw(const std::filesystem::path& path);
  void fillRecentMenu(QMenu& menu);
  void askForFiles(bool folder);
  void adopt(const Input& input, const std::shared_ptr<const io::Dataset>& dataset);
  void describeInput();

  Viewer& viewer_;
  Opener& opener_;
  RecipeActions& recipe_actions_;
  NoticeBar& notices_;
  QWidget* window_;
  Saver* saver_;
  QMenu* menu_ = nullptr;
  QAction* open_ = nullptr;
  QAction* next_ = nullptr;
  QAction* save_ = nullptr;
  QAction* info_ = nullptr;
  QAction* properties_ = nullptr;
  QList<QAction*> ways_in_;
  Input input_;
  /// Of the last save. The next takes it off the notices.
  QString save_failure_;
};

}  // namespace lamina::ui
