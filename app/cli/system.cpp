#include "app/cli/system.h"

#include <atomic>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace lamina::cli {
namespace {

/// A lock-free global is all that a signal handler may touch, so a thread has to carry the news on.
std::atomic<int> arrived_signal = 0;

void noteSignal(int number) {
  arrived_signal = number;
}

/// A signal that the parent has switched off, as nohup does, stays off.
void catchSignal(int number) {
  if (std::signal(number, noteSignal) == SIG_IGN) std::signal(number, SIG_IGN);
}

}  // namespace

bool standardErrorIsTerminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

Interruption::Interruption()
    : watcher_([this](std::stop_token finished) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any pause;
        while (arrived_signal == 0 && !finished.stop_requested()) {
          pause.wait_for(lock, finished, std::chrono::milliseconds(20), [] { return false; });
        }
        source_.request_stop();
      }) {
  catchSignal(SIGINT);
  catchSignal(SIGTERM);
#ifndef _WIN32
  catchSignal(SIGHUP);
  // A limit on the size of files then fails a write, as a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
#endif
}

void Interruption::passOn() {
  if (arrived_signal == 0) return;
  std::signal(arrived_signal, SIG_DFL);
  std::raise(arrived_signal);
}

}  // namespace lamina::cli
