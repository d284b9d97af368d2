#include "pipeline/preview/referee.h"

#include <algorithm>

namespace lamina::preview {

Referee::Referee(Duration patience)
    : least_patience_(patience),
      patience_(patience),
      watcher_([this](std::stop_token closing) { watch(closing); }) {}

std::stop_token Referee::begin(Work work, std::shared_ptr<const Request> request, Serves serves) {
  const std::lock_guard lock(mutex_);
  work_ = work;
  running_ = std::move(request);
  serves_ = std::move(serves);
  stop_ = {};
  judge();
  return stop_.get_token();
}

void Referee::nowServes(Serves serves) {
  const std::lock_guard lock(mutex_);
  serves_ = std::move(serves);
  judge();
}

void Referee::pictureWasShown() {
  const std::lock_guard lock(mutex_);
  patience_ = least_patience_;
  work_ = Work::Chore;
  deadline_.reset();
}

void Referee::newRequest(std::shared_ptr<const Request> request) {
  const std::lock_guard lock(mutex_);
  newest_ = std::move(request);
  judge();
}

bool Referee::stop(Work work) {
  const std::lock_guard lock(mutex_);
  if (work_ != work) return false;
  stop_.request_stop();
  return true;
}

void Referee::judge() {
  deadline_.reset();
  if (!running_ || work_ == Work::Task || newest_ == running_ || (serves_ && serves_(*newest_))) return;
  if (work_ == Work::Chore || newest_->dataset != running_->dataset) {
    stop_.request_stop();
  } else if (!stop_.stop_requested()) {
    deadline_ = std::chrono::steady_clock::now() + patience_;
    changed_.notify_one();
  }
}

void Referee::watch(std::stop_token closing) {
  constexpr int kMostPatience = 16;
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, closing, [this] { return deadline_.has_value(); })) {
    const auto deadline = deadline_.value_or(std::chrono::steady_clock::time_point{});
    if (changed_.wait_until(lock, closing, deadline, [&] { return deadline_ != deadline; })) continue;
    stop_.request_stop();
    deadline_.reset();
    patience_ = std::min(2 * patience_, kMostPatience * least_patience_);
  }
}

}  // namespace lamina::preview
