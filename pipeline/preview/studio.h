#pragma once

#include "pipeline/preview/chores.h"
#include "pipeline/preview/referee.h"
#include "pipeline/preview/task.h"

namespace lamina::preview {

/// The previewer's work, without its threads: one evaluator, and the jobs that are done with it.
/// Each job throws Cancelled when it is stopped and DeviceError when the GPU fails, and reports all else.
class Studio {
 public:
  Studio(Referee& referee, std::function<void(Report)> report);

  /// Drops all that is cached.
  void useBackend(std::shared_ptr<Backend> backend, Index budget_bytes);
  void setBudget(Index budget_bytes) { evaluator_->setBudget(budget_bytes); }

  Evaluator& evaluator() { return *evaluator_; }

  /// Says whether the frame is the last for the request. If not, it is to be called again.
  bool makeFrame(const std::shared_ptr<const Request>& request, std::stop_token stop);
  /// In place of the frame that was stopped.
  void reportCancelledFrame(std::shared_ptr<const Request> request);
  void doTask(const Task& task, std::stop_token stop);

  /// What there is to do after the last frame. Null if that had no picture.
  Chores* chores() { return chores_ ? &*chores_ : nullptr; }
  void dropChores() { chores_.reset(); }
  /// Does one piece of Chores::find().
  void find(std::stop_token stop);
  /// Whether finding has lately been quick enough to be tried between the pictures of a drag.
  bool findsQuickly() const;
  /// Passes on a change of kind at once, and progress now and then.
  void reportActivity(Activity::Kind kind, double fraction = 0);

 private:
  void fillFrame(Frame& frame, const Job& job);
  /// After a picture has failed: the first step whose own picture fails too. Nothing for the source.
  std::optional<std::size_t> stepToBlame(const Job& job);
  void doLongWork(const Job& job);
  void gatherSummaries(const NodePtr& node, std::size_t step, const Job& job);
  void makeGrains(const NodePtr& node, std::size_t step, const Job& job);
  void reportRemarks();
  void beginStep(std::optional<std::size_t> step);
  /// Of the steps that the picture still needs, the one that took longest last time.
  std::optional<std::size_t> slowestStep(const Outline& outline) const;
  std::vector<double> secondsByStep() const;

  Referee& referee_;
  std::function<void(Report)> report_;
  std::shared_ptr<Backend> backend_;
  std::unique_ptr<Evaluator> evaluator_;
  std::shared_ptr<const Request> request_;
  std::shared_ptr<const Request> last_begun_;
  Subject subject_;
  std::optional<Chores> chores_;
  std::optional<std::size_t> running_step_;
  /// Of the request's last frame, if that stopped short.
  double fraction_ = 0;
  bool may_stop_short_ = true;
  /// What finding has taken since the last frame, and in the last frame that had any to do.
  std::chrono::steady_clock::duration finding_time_{};
  std::chrono::steady_clock::duration last_finding_time_{};
  Activity reported_;
  std::chrono::steady_clock::time_point reported_at_;
};

}  // namespace lamina::preview
