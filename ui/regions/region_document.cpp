#include "ui/regions/region_document.h"

#include <QUndoStack>
#include <utility>

namespace lamina::ui {

class RegionDocument::Change : public QUndoCommand {
 public:
  Change(RegionDocument& document, State before, State after, const QString& description)
      : QUndoCommand(description),
        document_(document),
        before_(std::move(before)),
        after_(std::move(after)) {}

  void undo() override { goTo(before_); }
  void redo() override { goTo(after_); }

 private:
  void goTo(const State& state) {
    document_.before_draft_.reset();
    document_.restore(state);
  }

  RegionDocument& document_;
  State before_;
  State after_;
};

RegionDocument::RegionDocument(QUndoStack& history, QObject* parent) : QObject(parent), history_(history) {}

void RegionDocument::select(Selection selection) {
  restore({state_.regions, std::move(selection)});
}

void RegionDocument::reset(regions::Regions regions) {
  before_draft_.reset();
  restore({std::make_shared<regions::Regions>(std::move(regions)), {}});
}

void RegionDocument::change(regions::Regions regions, Selection selection, const QString& description) {
  State before = std::exchange(before_draft_, {}).value_or(state_);
  if (regions == *before.regions) return restore({before.regions, std::move(selection)});
  State after{std::make_shared<regions::Regions>(std::move(regions)), std::move(selection)};
  history_.push(new Change(*this, std::move(before), std::move(after), description));
}

void RegionDocument::draft(regions::Regions regions, Selection selection) {
  if (!before_draft_) before_draft_ = state_;
  restore({std::make_shared<regions::Regions>(std::move(regions)), std::move(selection)});
}

void RegionDocument::dropDraft() {
  restore(std::exchange(before_draft_, {}).value_or(state_));
}

void RegionDocument::restore(State state) {
  std::swap(state_, state);
  if (state.regions != state_.regions) emit regionsChanged();
  if (state.selection != state_.selection) emit selectionChanged();
}

}  // namespace lamina::ui
