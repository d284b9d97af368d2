#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "core/job.h"
#include "io/arrays/stream.h"
#include "io/worker/message.h"

// A library that a damaged file can crash, hang or make fill the memory runs in a program of its own, a
// worker. It is built by lamina_worker() in CMakeLists.txt, and its main() is serve().
namespace lamina::io {

class WorkerPool;

/// The way to the workers for one file, for any number of threads. Each request goes to a worker that is
/// idle, or to a new one, so several are answered at once.
class Workers {
 public:
  /// `name` is that of lamina_worker(), and `library` what the user is told has failed.
  Workers(std::string_view name, std::string_view library, std::filesystem::path path,
          std::shared_ptr<const Stream> content);

  /// Throws Error, also if the worker crashes or overruns its limits.
  Message ask(std::vector<std::string> request, const Job& job = {}) const;

 private:
  Error lostError() const;

  std::string program_;
  std::string library_;
  std::filesystem::path path_;
  std::shared_ptr<const Stream> content_;
  std::shared_ptr<WorkerPool> pool_;
  /// Tells this file from all others that a worker may have open.
  Index serial_ = 0;
  mutable std::atomic<int> lost_ = 0;
};

}  // namespace lamina::io
