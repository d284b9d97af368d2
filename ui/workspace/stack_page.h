#pragma once

#include <QWidget>

#include "ui/canvas/slice_view.h"
#include "ui/files/opener.h"
#include "ui/player.h"
#include "ui/recipe/recipe_document.h"
#include "ui/regions/region_document.h"

class QMenu;
class QStatusBar;

namespace lamina::ui {

class FileActions;
class NoticeBar;
class ObjectTable;
class ProjectActions;
class RecipeActions;
class RegionDesk;

/// One open stack with its recipe, its commands and its panels, which it lays out and connects.
///
/// The widget is the image and what lies around it. The menus, the header, the sidebar and the status bar are
/// the page's too, but the window shows them, and only those of the current page.
class StackPage : public QWidget {
  Q_OBJECT

 public:
  StackPage(preview::Options options, GlSurfacePool* surfaces, QWidget* parent);
  ~StackPage() override;

  Opener& opener() { return opener_; }
  RecipeDocument& document() { return document_; }
  RegionDocument& regions() { return regions_; }
  Viewer& viewer() { return viewer_; }
  SliceView& sliceView() { return *view_; }
  NoticeBar& notices() { return *notices_; }
  FileActions& fileActions() { return *file_actions_; }
  ProjectActions& project() const { return *project_; }
  RecipeActions& recipeActions() { return *recipe_actions_; }
  ObjectTable& table() { return *table_; }
  RegionDesk& regionDesk() { return *region_desk_; }

  const QList<QMenu*>& menus() const { return menus_; }
  QWidget& header() { return *header_; }
  QWidget& sidebar() { return *sidebar_; }
  QStatusBar& statusBar() { return *status_bar_; }

  /// For its tab.
  QString title() const;
  /// It has nothing that the user would miss, so another stack may take its place.
  bool isVacant() const;
  /// It shows all that it is going to, until the user does something.
  bool idle() const;
  /// Only the current page has the shortcuts.
  void setCurrent(bool current);

 signals:
  /// Also when its work becomes saved or unsaved.
  void titleChanged();

 private:
  void stopWork();

  RecipeDocument document_;
  RegionDocument regions_{document_.undoStack()};
  Viewer viewer_;
  Player player_;
  Opener opener_;
  SliceView* view_;
  NoticeBar* notices_;
  RecipeActions* recipe_actions_;
  FileActions* file_actions_;
  ProjectActions* project_ = nullptr;
  ObjectTable* table_ = nullptr;
  RegionDesk* region_desk_ = nullptr;
  QList<QMenu*> menus_;
  QWidget* header_ = nullptr;
  QWidget* body_ = nullptr;
  QWidget* sidebar_ = nullptr;
  QStatusBar* status_bar_ = nullptr;
};

}  // namespace lamina::ui
