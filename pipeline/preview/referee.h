#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "pipeline/preview/request.h"

namespace lamina::preview {

/// Decides when running work gives way to a newer request. Any thread may call it.
///
/// Were every picture stopped as soon as it is out of date, a drag that is quicker than the work would show
/// none. So an outdated picture is given up only once the requests have paused, and each one that is given up
/// doubles the pause that the next may wait for.
class Referee {
 public:
  using Duration = std::chrono::steady_clock::duration;
  /// Whether a request would have the running work done anyway.
  using Serves = std::function<bool(const Request&)>;

  enum class Work : std::uint8_t {
    /// Gives way at once.
    Chore,
    /// Gives way when the requests pause.
    Picture,
    /// Never gives way.
    Task
  };

  explicit Referee(Duration patience);

  /// Begins work on `request`, which the token stops.
  std::stop_token begin(Work work, std::shared_ptr<const Request> request, Serves serves = {});
  /// The running work has reached another phase.
  void nowServes(Serves serves);
  void pictureWasShown();

  void newRequest(std::shared_ptr<const Request> request);
  /// Stops the running work if it is of this kind, and says whether it was.
  bool stop(Work work);

 private:
  void judge();
  void watch(std::stop_token closing);

  const Duration least_patience_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  Duration patience_;
  Work work_ = Work::Chore;
  std::shared_ptr<const Request> running_;
  std::shared_ptr<const Request> newest_;
  Serves serves_;
  std::stop_source stop_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  std::jthread watcher_;
};

}  // namespace lamina::preview
