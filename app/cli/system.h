#pragma once

#include <stop_token>
#include <thread>

// All that the command line asks of the operating system.
namespace lamina::cli {

bool standardErrorIsTerminal();

/// From its construction on, Ctrl+C and a request to terminate ask the work to stop instead of ending the
/// process, so that unfinished files can be removed.
class Interruption {
 public:
  Interruption();

  std::stop_token token() const { return source_.get_token(); }

  /// Ends the process by the signal that arrived, if one did, so that a shell's loop stops too.
  static void passOn();

 private:
  std::stop_source source_;
  std::jthread watcher_;
};

}  // namespace lamina::cli
