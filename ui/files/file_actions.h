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

/// Every way of opening and saving a stack: the File menu, recent files, and drops on the window.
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

 signals:
  /// For the status bar.
  void message(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  void createMenu();
  void refresh();
  void askForProperties();
  void importRaw(const std::filesystem::path& path);
  void fillRecentMenu(QMenu& menu);
  void askForFiles(bool folder);
  /// A JSON file is taken for a recipe.
  void open(const QStringList& paths);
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
  /// What is on show.
  Input input_;
};

}  // namespace lamina::ui
