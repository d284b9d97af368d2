#pragma once

#include <QColor>

#include "regions/placement.h"
#include "ui/regions/region_document.h"
#include "ui/viewer.h"

namespace lamina::ui {

/// A document's regions as they lie on the picture on show. All that takes or gives a region here has it in
/// that picture's coordinates.
class RegionScene : public QObject {
  Q_OBJECT

 public:
  using Selection = RegionDocument::Selection;

  RegionScene(const Viewer& viewer, RegionDocument& document, QObject* parent);

  RegionDocument& document() const { return document_; }
  /// Null while there is no picture.
  const NodePtr& node() const { return node_; }
  /// Whose values are on show: the grey image under a step's objects, unless those are shown alone.
  const NodePtr& measured() const { return measured_; }
  bool inMotion() const { return viewer_.inMotion(); }
  /// node() if it is a mask or labels, and otherwise null.
  NodePtr objects() const;
  /// Within measured().
  const preview::Position& position() const { return position_; }
  /// In the document's order. Another pointer after every change.
  const std::shared_ptr<const regions::Regions>& shared() const { return placed_; }
  const regions::Regions& placed() const { return *placed_; }
  const Selection& selection() const { return document_.selection(); }
  regions::Regions selected() const;
  /// Whether it is on the slice on show.
  bool shows(const regions::Region& region) const;
  /// The selected region, if there is just one and it is on show.
  const regions::Region* single() const;
  QColor colourOf(std::uint32_t index) const;

  /// Selects them. One with no name is given a name and a colour.
  void add(const regions::Regions& added, const QString& description);
  /// Gives the selected regions the paths of these, as a draft if there is no description.
  void reshape(const regions::Regions& shapes, const QString& description = {});
  /// Puts these in the place of the selected regions.
  void replace(const regions::Regions& edited, const QString& description);
  void removeSelected();
  /// The colour that add() would give.
  QColor nextColour() const;

 signals:
  /// Any of the above.
  void changed();

 private:
  void followViewer();
  void placeAll();

  const Viewer& viewer_;
  RegionDocument& document_;
  NodePtr node_;
  NodePtr measured_;
  preview::Position position_;
  regions::Placement placement_;
  std::shared_ptr<const regions::Regions> placed_;
};

}  // namespace lamina::ui
