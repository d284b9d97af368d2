#include "core/thread_pool.h"

#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#ifdef __linux__
#include <sched.h>
#endif

namespace lamina {

int availableCores() {
#ifdef __linux__
  // A cluster's scheduler may have given this process only some of the machine.
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return static_cast<int>(std::max(1U, std::thread::hardware_concurrency()));
}

struct ThreadPool::State {
  struct Loop {
    const std::function<void(Index)>& body;
    Index count = 0;
    Index next = 0;
    int running = 0;
    std::exception_ptr failure{};
  };

  std::mutex mutex;
  std::condition_variable_any work_arrived;
  std::condition_variable iteration_ended;
  std::vector<Loop*> open_loops;
  std::vector<std::jthread> workers;

  /// Runs the next iteration of `loop`, with `lock` released meanwhile.
  void runNext(Loop& loop, std::unique_lock<std::mutex>& lock) {
    const Index index = loop.next++;
    if (loop.next == loop.count) std::erase(open_loops, &loop);
    ++loop.running;
    lock.unlock();
    std::exception_ptr failure;
    try {
      loop.body(index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && !loop.failure) {
      loop.failure = std::move(failure);
      loop.next = loop.count;
      std::erase(open_loops, &loop);
    }
    if (--loop.running == 0) iteration_ended.notify_all();
  }

  void work(const std::stop_token& stop) {
    std::unique_lock lock(mutex);
    while (work_arrived.wait(lock, stop, [this] { return !open_loops.empty(); })) {
      runNext(*open_loops.back(), lock);
    }
  }
};

ThreadPool::ThreadPool(int threads) : state_(std::make_unique<State>()) {
  for (int i = 1; i < threads; ++i) {
    state_->workers.emplace_back([state = state_.get()](const std::stop_token& stop) { state->work(stop); });
  }
}

ThreadPool::~ThreadPool() = default;

int ThreadPool::size() const {
  return static_cast<int>(state_->workers.size()) + 1;
}

void ThreadPool::forEach(Index count, const std::function<void(Index)>& body) {
  if (count <= 0) return;
  State::Loop loop{body, count};
  std::unique_lock lock(state_->mutex);
  state_->open_loops.push_back(&loop);
  if (count > 1) state_->work_arrived.notify_all();
  while (loop.next < loop.count) state_->runNext(loop, lock);
  state_->iteration_ended.wait(lock, [&] { return loop.running == 0; });
  if (loop.failure) std::rethrow_exception(loop.failure);
}

}  // namespace lamina
