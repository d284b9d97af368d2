#pragma once

#include <chrono>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/job.h"

namespace lamina::cli {

/// Names and values, for people to read.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// Keeps results apart from messages, and both clear of the progress bar.
class Console {
 public:
  /// The bar is drawn on `messages`, and only if that is a terminal.
  Console(std::ostream& results, std::ostream& messages, bool terminal);
  ~Console();
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;

  /// Throws Error if the text cannot be written.
  void print(std::string_view text);
  /// One to a line, with the values aligned.
  void printFacts(const Facts& facts);
  /// `kind` is "note", "warning" or "error".
  void tell(std::string_view kind, std::string_view message);

  /// A job whose progress moves the bar.
  Job job(std::stop_token stop = {});
  void eraseBar();

 private:
  void drawBar(std::string_view what, double fraction);

  std::ostream& results_;
  std::ostream& messages_;
  bool terminal_;
  std::size_t bar_columns_ = 0;
  std::chrono::steady_clock::time_point drawn_at_{};
};

}  // namespace lamina::cli
