#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/box.h"
#include "core/job.h"

// Starting other programs, and being such a program. Failures are std::system_error.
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

  /// False if it no longer reads. This, receive() and finish() throw Cancelled when the job is stopped.
  bool feed(std::span<const std::byte> bytes, const Job& job);
  /// Waits for what it gives to sendToParent(). False if it has ended.
  bool receive(std::span<std::byte> into, const Job& job);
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

/// For a program that was started as a Process. False once the one that started it has gone.
bool receiveFromParent(std::span<std::byte> into);
bool sendToParent(std::span<const std::byte> bytes);

/// What this program may use from now on, in place of any earlier allowance. Beyond the processor time it is
/// ended, and beyond the memory its allocations fail. It leaves no core dump.
void limitThisProgram(double cpu_s, Index more_memory_bytes);

}  // namespace lamina::io
