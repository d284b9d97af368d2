#pragma once

#include <QMainWindow>

#include "ui/canvas/slice_view.h"
#include "ui/files/opener.h"
#include "ui/player.h"
#include "ui/recipe/recipe_document.h"

namespace lamina::ui {

class RecipeActions;

/// Lays out the panels and connects them.
class MainWindow : public QMainWindow {
 public:
  MainWindow(preview::Options options, bool try_interop);
  ~MainWindow() override;

  Opener& opener() { return opener_; }
  RecipeDocument& document() { return document_; }
  Viewer& viewer() { return viewer_; }
  SliceView& sliceView() { return *view_; }
  /// The window shows all that it is going to, until the user does something.
  bool idle() const;

 protected:
  void closeEvent(QCloseEvent* event) override;

 private:
  void stopWork();

  RecipeDocument document_;
  Viewer viewer_;
  Player player_;
  Opener opener_;
  SliceView* view_;
  RecipeActions* recipe_actions_;
};

}  // namespace lamina::ui
