#include "pipeline/overlap/save_thread.h"

namespace lamina {

SaveThread::SaveThread(Backend& backend, const Shape& shape, Save save, const std::stop_token& outer_stop)
    : backend_(backend),
      shape_(shape),
      stop_along_(outer_stop, [this] { stop_.request_stop(); }),
      thread_([this, save = std::move(save)] {
        try {
          save([this](Index t, Index c, const PlaneVisitor& write) { feed(t, c, write); });
          if (asked_volumes_ < shape_.t * shape_.c) throw std::logic_error("A writer left a volume out");
        } catch (...) {
          change([this] { failure_ = std::current_exception(); });
          stop_.request_stop();
        }
      }) {}

SaveThread::~SaveThread() {
  stop_.request_stop();
}

void SaveThread::throwIfFailed() const {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
}

std::optional<Box> SaveThread::knownVolume(Index number) const {
  // The first request shows that nothing is refused, and the second whether t or c changes faster.
  const Index telling = number > 0 && shape_.t > 1 && shape_.c > 1 ? 2 : 1;
  if (asked_volumes_ < telling || number >= shape_.t * shape_.c) return std::nullopt;
  return channels_first_ ? shape_.volume(number / shape_.c, number % shape_.c)
                         : shape_.volume(number % shape_.t, number / shape_.t);
}

std::optional<Box> SaveThread::volume(Index number) const {
  const std::lock_guard lock(mutex_);
  return knownVolume(number);
}

Box SaveThread::awaitVolume(Index number) {
  std::unique_lock lock(mutex_);
  await(lock, [&] { return knownVolume(number).has_value(); });
  return knownVolume(number).value_or(Box{});
}

void SaveThread::add(const Block& block, Index kept, const std::function<void(Index)>& report) {
  const Range z = block.box.z;
  // A block holds all of its slabs until its last slice is written, so the slices that may stay go apart.
  const Index cut = std::max(z.begin, z.end - kept);
  change([&] {
    for (const Range part : {Range{z.begin, cut}, Range{cut, z.end}}) {
      if (!part.empty()) blocks_.push_back(block.withZ(part));
    }
    held_slices_ += z.size();
  });
  Index written = -1;
  for (bool released = false; !released; report(written)) {
    std::unique_lock lock(mutex_);
    await(lock, [&] { return written_slices_ > written; });
    written = written_slices_;
    released = held_slices_ <= kept;
  }
}

void SaveThread::finish() {
  change([this] { finishing_ = true; });
  thread_.join();
  throwIfFailed();
}

void SaveThread::feed(Index t, Index c, const PlaneVisitor& write) {
  change([&] {
    if (asked_volumes_ == 1) channels_first_ = t == 0;
    if (knownVolume(asked_volumes_++) != shape_.volume(t, c))
      throw std::logic_error("A writer asked for a volume out of turn");
  });
  std::unique_lock lock(mutex_);
  for (Index left = shape_.z; left > 0; changed_.notify_all()) {
    await(lock, [this] { return !blocks_.empty(); });
    const Block& block = blocks_.front();
    lock.unlock();
    backend_.download(block, [&](Index z, const PlaneView& plane) {
      if (stop_.stop_requested()) throw Cancelled();
      write(z, plane);
      if (z + 1 < block.box.z.end) change([this] { ++written_slices_; });
    });
    lock.lock();
    // The last slice counts only once its block is given up.
    ++written_slices_;
    left -= block.box.z.size();
    held_slices_ -= block.box.z.size();
    blocks_.pop_front();
  }
  if (asked_volumes_ == shape_.t * shape_.c) await(lock, [this] { return finishing_; });
}

void SaveThread::change(const std::function<void()>& edit) {
  {
    const std::lock_guard lock(mutex_);
    edit();
  }
  changed_.notify_all();
}

void SaveThread::await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& condition) {
  if (!changed_.wait(lock, stop(), condition)) throw Cancelled();
}

}  // namespace lamina
