#pragma once

#include <map>
#include <set>

#include "ui/canvas/slice_view.h"
#include "ui/objects/object_table.h"
#include "ui/recipe/recipe_document.h"

namespace lamina::ui {

/// Ties an ObjectTable to the recipe and to the image. It keeps the table up to date, marks its rows in the
/// picture, and takes a click on either side to the other.
class TableLink : public QObject, public Annotator {
  Q_OBJECT

 public:
  TableLink(Viewer& viewer, RecipeDocument& document, SliceView& view, QObject* parent);

  ObjectTable& table() { return table_; }
  /// Whose table it is: the selected step's, or else that of the next step with one, or else of the last.
  std::optional<int> step() const;
  /// The table is that of the recipe as it is now.
  bool isCurrent() const;
  /// The time point and the channel that the table is of.
  const preview::Position& volume() const { return volume_; }
  /// The stack whose intensities the step measures.
  const StackInfo& measured() const { return measured_; }
  /// Where a row's object was clicked, if it was.
  std::optional<Zyx<Index>> clickedVoxel(std::uint32_t row) const;

  /// Shows the slice of a row, and pans to it if it is out of sight. With `close_up`, it zooms in too.
  void goTo(std::uint32_t row, bool close_up = false);

  std::shared_ptr<const LabelStyles> stylesFor(const preview::Picture& picture) const override;
  std::optional<figure::ObjectPaint> paintFor(const preview::Picture& picture) const override;
  std::vector<Ring> ringsFor(const preview::Picture& picture, const Viewport& viewport) const override;

 signals:
  /// step() or isCurrent().
  void changed();
  /// A step has been added whose only purpose is its table.
  void measuringBegan();
  /// A row has been selected in the image.
  void picked(std::uint32_t row);
  void message(const QString& text);

 private:
  void follow();
  void take(const preview::StepReport& report);
  bool showsObjects(const preview::Picture& picture) const;
  /// Those objects, or what geometry steps have made of them, which keeps their labels.
  bool showsLabels(const preview::Picture& picture) const;
  bool showsSpots(const preview::Picture& picture) const;
  /// The longer side of an object's bounding box within a slice, in voxels.
  double extentOf(std::uint32_t row) const;
  Range slabOnShow(const preview::Picture& picture) const;
  std::vector<Ring> spotRings(Range slab, const Viewport& viewport) const;
  std::optional<std::uint32_t> spotAt(const SliceClick& click) const;
  void pick(const SliceClick& click);

  Viewer& viewer_;
  RecipeDocument& document_;
  SliceView& view_;
  ObjectTable table_;
  std::optional<RecipeDocument::StepId> step_id_;
  std::set<RecipeDocument::StepId> announced_;
  /// The result of the step that made the table, and its input if that has the same labels.
  NodePtr node_;
  NodePtr same_labels_;
  preview::Position volume_;
  StackInfo measured_;
  /// The radius of a spot's ring, in voxels.
  double spot_size_ = 3;
  std::map<std::uint32_t, Zyx<Index>> clicked_;
};

}  // namespace lamina::ui
