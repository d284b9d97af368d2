#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "io/save.h"
#include "ops/backend.h"

namespace lamina {

/// Runs a writer on a thread of its own, and feeds it from the blocks that are added. Unless finish() is
/// reached, the writer is cancelled, and so leaves no file.
///
/// Whatever waits throws Cancelled once stop() is requested.
class SaveThread {
 public:
  using Save = std::function<void(const io::VolumeFeed&)>;

  SaveThread(Backend& backend, const Shape& shape, Save save, const std::stop_token& outer_stop);
  ~SaveThread();
  SaveThread(const SaveThread&) = delete;
  SaveThread& operator=(const SaveThread&) = delete;

  /// Requested along with the outer one, and when the writer fails.
  std::stop_token stop() const { return stop_.get_token(); }
  /// Throws what the writer threw, if it has.
  void throwIfFailed() const;

  /// The volume with that number in the writer's order. Waits until the writer has shown its order.
  Box awaitVolume(Index number);
  /// Nothing if there is no such volume, or it is not known yet.
  std::optional<Box> volume(Index number) const;

  /// Adds the next slices, and waits until no more than `kept` slices are held. Meanwhile `report` is told
  /// how many slices of the stack have been written.
  void add(const Block& block, Index kept, const std::function<void(Index)>& report);
  /// Lets the writer complete the file, and waits for that.
  void finish();

 private:
  void feed(Index t, Index c, const PlaneVisitor& write);
  void change(const std::function<void()>& edit);
  void await(std::unique_lock<std::mutex>& lock, const std::function<bool()>& condition);
  std::optional<Box> knownVolume(Index number) const;

  Backend& backend_;
  Shape shape_;
  std::stop_source stop_;
  std::stop_callback<std::function<void()>> stop_along_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  /// The first is being written.
  std::deque<Block> blocks_;
  Index held_slices_ = 0;
  Index written_slices_ = 0;
  Index asked_volumes_ = 0;
  bool channels_first_ = true;
  bool finishing_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace lamina
