#pragma once

#include <QObject>
#include <functional>

#include "ops/segmentation/positions.h"
#include "ops/trail.h"
#include "ui/objects/table_link.h"

class QAction;
class QMenu;

namespace lamina::ui {

/// The Objects menu: getting a table out, and turning a filter or a correction into a step.
class ObjectActions : public QObject {
  Q_OBJECT

 public:
  /// `window` owns this.
  ObjectActions(Viewer& viewer, RecipeDocument& document, TableLink& link, QWidget* window);

  QMenu* menu() const { return menu_; }
  QAction* copyAction() const { return copy_; }
  QAction* exportAction() const { return export_; }
  QAction* filterAction() const { return filter_; }
  QAction* mergeAction() const { return merge_; }
  QAction* deleteAction() const { return delete_; }
  /// While `widget` has the keyboard and there is a table of objects, Delete and Esc are for the selection.
  void takeKeysIn(QWidget& widget);

 signals:
  /// For the status bar.
  void message(const QString& text);

 protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  enum class Correction : std::uint8_t { Delete, Merge };

  void refresh();
  void copy();
  void exportTable();
  void makeFilterStep();
  void correct(Correction correction);
  void addCorrection(Correction correction, const PositionGroup& voxels, const Trail& trail);

  Viewer& viewer_;
  RecipeDocument& document_;
  TableLink& link_;
  ObjectTable& table_;
  QWidget* window_;
  QMenu* menu_;
  QAction* copy_ = nullptr;
  QAction* export_ = nullptr;
  QAction* filter_ = nullptr;
  QAction* merge_ = nullptr;
  QAction* delete_ = nullptr;
  /// What to do once the objects of a correction have been located.
  std::function<void(const preview::TaskEnd&)> when_located_;
};

}  // namespace lamina::ui
