#pragma once

#include <functional>
#include <memory>

#include "core/box.h"

namespace lamina {

/// The cores that this process may use.
int availableCores();

/// Threads that share the iterations of a loop.
class ThreadPool {
 public:
  /// `threads` counts the caller of forEach, which works too.
  explicit ThreadPool(int threads = availableCores());
  ~ThreadPool();
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  int size() const;

  /// Calls `body` for 0 to count - 1, starting them in that order, and returns when all have ended. After an
  /// exception no more are started, and the first one is thrown here. Any thread may call this, also from a
  /// body.
  void forEach(Index count, const std::function<void(Index)>& body);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace lamina
