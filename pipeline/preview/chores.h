#pragma once

#include <deque>
#include <functional>

#include "pipeline/preview/subject.h"

namespace lamina::preview {

/// The work for idle time after a picture, in short pieces: the slices ahead of the scrub, what the steps
/// find in the volume on show, the histograms of the whole stack, then as much of the volume on show as the
/// budget has room for.
class Chores {
 public:
  /// `previous` is where the last picture was, which tells the way of the scrub. subject.shown() is not null.
  Chores(Subject& subject, Evaluator& evaluator, const Position& previous,
         std::function<void(Report)> report);

  /// The slice that prefetch() would get next.
  std::optional<Position> nextAhead() const;
  void prefetch(const Job& job);

  bool found() const { return to_find_.empty(); }
  /// Completes the findings of one step. After Cancelled or a failure, the same step is next.
  void find(const Job& job);
  /// Blames the step that is next.
  void giveUpFinding(std::string failure);

  /// Whether load() would look at a slice of a stack that has no histogram yet, which is quick.
  bool needsFirstLook() const;
  bool loaded() const { return to_count_.empty() && to_keep_.empty(); }
  /// Counts or reads one piece. After Cancelled, the same piece is next.
  void load(const Job& job);
  double fractionLoaded() const;

 private:
  /// A channel of a node, by the slice of it to look at first.
  struct Target {
    NodePtr node{};
    Box slice{};
  };

  void planPrefetch(const Position& previous);
  void planSurveys();
  void planVolume();
  void keep(const Job& job);
  bool isUnseen(const Target& target) const;
  void count(const Target& target, const Job& job);
  /// How many positions fit in the budget, with all that they are made from.
  Index slicesThatFit() const;
  Index pieceVoxels() const;

  Subject& subject_;
  Evaluator& evaluator_;
  std::function<void(Report)> report_;
  NodePtr shown_;
  /// With those of the grey image below, where shown_ has objects.
  std::vector<Target> on_show_;
  std::deque<std::size_t> to_find_;
  std::deque<Position> ahead_;
  std::deque<Target> to_count_;
  std::size_t surveys_planned_ = 0;
  /// Pieces of the volume on show, the nearest first.
  std::deque<Target> to_keep_;
  bool touched_ = false;
  bool warned_ = false;
};

}  // namespace lamina::preview
