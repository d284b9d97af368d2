#pragma once

#include <functional>
#include <stop_token>
#include <string_view>

#include "core/error.h"

namespace lamina {

/// How long work is stopped and how it reports. The default job is never stopped and reports to nobody.
struct Job {
  std::stop_token stop{};
  /// Told what is being done and how much of it is finished (0 to 1), on the thread that started the work.
  std::function<void(std::string_view what, double fraction)> progress{};

  void throwIfStopped() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  /// Throws Cancelled if the job was stopped.
  void report(std::string_view what, double fraction) const {
    throwIfStopped();
    if (progress) progress(what, fraction);
  }

  /// The same job for an inner part of the work, whose progress is not the whole's.
  Job silent() const { return {stop, {}}; }
};

}  // namespace lamina
