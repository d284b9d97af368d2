#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/job.h"

// Running other programs. Failures are std::system_error.
namespace lamina::io {

/// Looks in the folders of PATH.
std::optional<std::filesystem::path> findProgram(std::string_view name);

/// Another program, started without a shell, that is fed through its standard input. If it is still running
/// when this goes, it is ended.
class Process {
 public:
  Process(const std::filesystem::path& program, std::vector<std::string> arguments);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// False if it no longer reads. This and finish() throw Cancelled when the job is stopped.
  bool feed(std::span<const std::byte> bytes, const Job& job);
  /// Ends its input and waits for it. Gives how it has failed, such as "exit status 1", or nothing.
  std::optional<std::string> finish(const Job& job);
  /// The end of what it has printed, as results or as messages.
  std::string messages(std::int64_t most_bytes = 400) const;

 private:
  void closeInput();

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> messages_;
  int input_ = -1;
  /// 0 once it has been waited for.
  int id_ = 0;
};

}  // namespace lamina::io
