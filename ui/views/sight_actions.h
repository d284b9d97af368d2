#pragma once

#include <QObject>
#include <array>

#include "pipeline/views/sight.h"

class QAction;
class QMenu;

namespace lamina::ui {

class RecipeDocument;
class Viewer;

/// The commands that choose and move a view of the volume.
class SightActions : public QObject {
 public:
  /// They go at the top of `menu`, which owns this.
  SightActions(Viewer& viewer, RecipeDocument& document, QMenu& menu);

  QAction* viewAction(views::View view) const { return views_.at(static_cast<std::size_t>(view)); }
  QAction* projectionAction() const { return projection_; }
  QAction* stepAction() const { return step_; }
  QAction* resetAction() const { return reset_; }

 private:
  void addViews(QMenu& menu);
  void addRayModes(QMenu& menu);
  void addNudges(QMenu& menu);
  void nudge(int right, int down);
  void makeStep();
  void refresh();

  Viewer& viewer_;
  RecipeDocument& document_;
  std::array<QAction*, views::kViewNames.size()> views_{};
  std::vector<QAction*> nudges_;
  QAction* projection_ = nullptr;
  QAction* step_ = nullptr;
  QAction* ray_modes_ = nullptr;
  QAction* reset_ = nullptr;
};

/// The view that a viewer has asked for, or XY if the stack on show has no other.
views::View viewOnShow(const Viewer& viewer);

}  // namespace lamina::ui
