#include "pipeline/batch/crew.h"

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <numeric>
#include <thread>

#include "core/text.h"
#include "pipeline/batch/run_item.h"
#include "pipeline/batch/store.h"

namespace lamina::batch {
namespace {

/// One call of runItems().
class Shift {
 public:
  Shift(const Batch& batch, const std::vector<std::size_t>& places, const Crew& crew,
        const Observer& observer)
      : batch_(batch), crew_(crew), observer_(observer) {
    for (const std::size_t place : places) {
      const Item& item = batch.items.at(place);
      if (standingOf(batch, item).state == State::Done) continue;
      waiting_.push_back(place);
      meter_.expect(place, item.voxels);
    }
  }

  void run(const std::stop_token& stop) {
    if (waiting_.empty()) return;
    const std::stop_callback pass_on(stop, [this] { stop_.request_stop(); });
    observer_.advanced(progress());
    {
      // A card that would get no item is not started.
      const std::size_t count = std::min(crew_.cards.size(), waiting_.size());
      std::vector<std::jthread> threads;
      threads.reserve(count);
      for (std::size_t i = 0; i < count; ++i)
        threads.emplace_back([this] { guard([this] { workOnCards(); }); });
    }
    if (crew_.processor) {
      guard([this] {
        while (const std::optional<std::size_t> place = take()) finish(*place, runOnProcessor(*place));
      });
    }
    if (fault_) std::rethrow_exception(fault_);
    if (!crew_.processor && !any_started_ && !stop_.stop_requested()) throw DeviceError(start_failure_);
  }

 private:
  /// What is not one item's failure stops all.
  void guard(const std::function<void()>& work) {
    try {
      work();
    } catch (const Cancelled&) {
      return;
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (!fault_) fault_ = std::current_exception();
      stop_.request_stop();
    }
  }

  /// Takes the next card that no thread has had, and another whenever that fails.
  void workOnCards() {
    while (const Starter* starter = takeCard()) {
      std::shared_ptr<Backend> card;
      try {
        card = (*starter)();
      } catch (const DeviceError& error) {
        const std::lock_guard lock(mutex_);
        start_failure_ = error.what();
        if (crew_.processor || crew_.cards.size() > 1)
          observer_.warned(concat("A GPU is left out. ", error.what()));
        continue;
      }
      any_started_ = true;
      workOn(card);
    }
  }

  /// Returns when there is no item left, or the card is lost.
  void workOn(const std::shared_ptr<Backend>& card) {
    while (const std::optional<std::size_t> place = take()) {
      try {
        finish(*place, runOn(card, *place));
      } catch (const OutOfMemory& error) {
        // A budget that the user named is as small on the processor.
        finish(*place, crew_.memory_bytes ? fail(*place, error) : handOver(*place, error));
      } catch (const DeviceError& error) {
        return finish(*place, handOver(*place, error));
      }
    }
  }

  /// No other card gets the item, which may be what brought this one down.
  Record handOver(std::size_t place, const Error& error) {
    if (!crew_.processor) return fail(place, error);
    {
      const std::lock_guard lock(mutex_);
      observer_.warned(concat(error.what(), " ", batch_.items[place].title(), " starts again on the CPU."));
    }
    return runOnProcessor(place);
  }

  Record runOnProcessor(std::size_t place) {
    const std::lock_guard lock(processor_mutex_);
    if (!processor_) processor_ = crew_.processor();
    try {
      return runOn(processor_, place);
    } catch (const OutOfMemory& error) {
      return fail(place, error);
    }
  }

  Record runOn(const std::shared_ptr<Backend>& backend, std::size_t place) {
    const auto advance = [this, place](std::string_view, double fraction) {
      const std::lock_guard lock(mutex_);
      meter_.advance(place, fraction);
      observer_.advanced(progress());
    };
    return runItem(batch_, batch_.items[place], backend, crew_.memory_bytes, {stop_.get_token(), advance});
  }

  Record fail(std::size_t place, const Error& error) const {
    return failItem(batch_, batch_.items[place], error.what());
  }

  const Starter* takeCard() {
    const std::lock_guard lock(mutex_);
    const bool wanted = !waiting_.empty() && !stop_.stop_requested();
    return wanted && cards_taken_ < crew_.cards.size() ? &crew_.cards[cards_taken_++] : nullptr;
  }

  std::optional<std::size_t> take() {
    const std::lock_guard lock(mutex_);
    if (waiting_.empty() || stop_.stop_requested()) return std::nullopt;
    const std::size_t place = waiting_.front();
    waiting_.pop_front();
    observer_.started(place);
    return place;
  }

  void finish(std::size_t place, const Record& record) {
    const std::lock_guard lock(mutex_);
    meter_.finish(place, !record.failure.empty());
    observer_.finished(place, record, progress());
  }

  Progress progress() const {
    return meter_.after(std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count());
  }

  const Batch& batch_;
  const Crew& crew_;
  const Observer& observer_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::stop_source stop_;
  std::atomic<bool> any_started_ = false;

  /// Guards the members of this group, and the observer.
  std::mutex mutex_;
  std::deque<std::size_t> waiting_;
  std::size_t cards_taken_ = 0;
  ProgressMeter meter_;
  std::string start_failure_ = "There is no device to work on.";
  std::exception_ptr fault_;

  std::mutex processor_mutex_;
  std::shared_ptr<Backend> processor_;
};

}  // namespace

void runItems(const Batch& batch, const std::vector<std::size_t>& places, const Crew& crew,
              const Observer& observer, const std::stop_token& stop) {
  Shift(batch, places, crew, observer).run(stop);
}

Report runBatch(const Batch& batch, const Crew& crew, const Observer& observer, const std::stop_token& stop) {
  prepareFolder(batch);
  const Store store(batch.settings.folder);
  const FolderLock lock(store, io::FileLock::Kind::Exclusive);
  store.sweep();
  std::vector<std::size_t> places(batch.items.size());
  std::iota(places.begin(), places.end(), 0);
  runItems(batch, places, crew, observer, stop);
  return gather(batch);
}

}  // namespace lamina::batch
