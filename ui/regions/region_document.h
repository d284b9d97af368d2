#pragma once

#include <QObject>
#include <memory>

#include "regions/region.h"

class QUndoStack;

namespace lamina::ui {

/// The regions of one open stack, in the coordinates of its source, and which of them are selected.
class RegionDocument : public QObject {
  Q_OBJECT

 public:
  /// Places in regions(), in rising order.
  using Selection = std::vector<std::uint32_t>;

  /// `history` is the recipe's, so that there is one Undo for both.
  explicit RegionDocument(QUndoStack& history, QObject* parent = nullptr);

  const regions::Regions& regions() const { return *state_.regions; }
  /// Another pointer after every change.
  const std::shared_ptr<const regions::Regions>& shared() const { return state_.regions; }
  const Selection& selection() const { return state_.selection; }
  void select(Selection selection);

  /// Starts again from `regions`. It is no step of the history, which the caller clears.
  void reset(regions::Regions regions = {});
  /// One step of the history, which takes in the drafts before it.
  void change(regions::Regions regions, Selection selection, const QString& description);
  /// Shows a change that is under way, as in a drag. change() or dropDraft() ends it, and so does Undo.
  void draft(regions::Regions regions, Selection selection);
  void dropDraft();

 signals:
  /// regions() and selection() are both up to date when either is sent.
  void regionsChanged();
  void selectionChanged();

 private:
  struct State {
    std::shared_ptr<const regions::Regions> regions;
    Selection selection;
  };
  class Change;

  void restore(State state);

  QUndoStack& history_;
  State state_{std::make_shared<regions::Regions>(), {}};
  std::optional<State> before_draft_;
};

}  // namespace lamina::ui
