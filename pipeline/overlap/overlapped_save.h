#pragma once

#include "pipeline/overlap/read_ahead.h"
#include "pipeline/overlap/save_thread.h"

namespace lamina {

/// Saves a stack in three overlapping stages: while one piece is computed on the calling thread, the one
/// before it is written and the one after it is read.
///
/// The two outer stages get up to a third of what the budget has to spare. With nothing to spare, the stages
/// take turns.
class OverlappedSave {
 public:
  /// `one_pass` says that each slice of the source is needed only for a while. Otherwise nothing is read
  /// ahead.
  OverlappedSave(Evaluator& evaluator, const Node& node, bool one_pass, SaveThread::Save save,
                 const Job& job);
  ~OverlappedSave();
  OverlappedSave(const OverlappedSave&) = delete;
  OverlappedSave& operator=(const OverlappedSave&) = delete;

  /// `last_work` has the whole budget, and comes before the writer completes the file.
  void run(const std::function<void()>& last_work = {});

 private:
  void computeVolumes();
  void handOver(const Block& block, const Job& job);
  /// The piece that is likely to begin with that slice of the stack, in the writer's order.
  std::optional<Box> pieceFrom(Index slice) const;

  Evaluator& evaluator_;
  Holdings& holdings_;
  const Node& node_;
  SaveThread writer_;
  Job job_;
  std::optional<ReadAhead> reader_;
  /// How many slices may wait for the writer while the next piece is computed.
  Index kept_slices_ = 0;
  Index computed_slices_ = 0;
  Index piece_depth_ = 1;
};

}  // namespace lamina
