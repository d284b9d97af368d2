#include "app/cli/console.h"

#include <algorithm>
#include <ostream>

#include "core/text.h"

namespace lamina::cli {

Console::Console(std::ostream& results, std::ostream& messages, bool terminal)
    : results_(results), messages_(messages), terminal_(terminal) {}

Console::~Console() {
  eraseBar();
}

void Console::print(std::string_view text) {
  eraseBar();
  if (!(results_ << text << std::flush)) {
    throw Error("Cannot write to standard output. See whether its disk is full or its reader has gone.");
  }
}

void Console::printFacts(const Facts& facts) {
  std::size_t width = 0;
  for (const auto& [name, value] : facts) width = std::max(width, name.size());
  for (const auto& [name, value] : facts) {
    print(concat(name, std::string(width + 2 - name.size(), ' '), value, "\n"));
  }
}

void Console::tell(std::string_view kind, std::string_view message) {
  eraseBar();
  messages_ << concat("lamina-cli: ", kind, ": ", message, "\n") << std::flush;
}

Job Console::job(std::stop_token stop) {
  if (!terminal_) return {.stop = std::move(stop)};
  return {std::move(stop), [this](std::string_view what, double fraction) { drawBar(what, fraction); }};
}

void Console::eraseBar() {
  if (bar_columns_ == 0) return;
  messages_ << concat("\r", std::string(std::exchange(bar_columns_, 0), ' '), "\r") << std::flush;
}

void Console::drawBar(std::string_view what, double fraction) {
  constexpr std::size_t kCells = 30;
  constexpr std::size_t kTitleColumns = 30;
  constexpr std::chrono::milliseconds kInterval(100);
  const auto now = std::chrono::steady_clock::now();
  if (now - drawn_at_ < kInterval) return;
  drawn_at_ = now;

  fraction = std::clamp(fraction, 0.0, 1.0);
  const auto done = static_cast<std::size_t>(fraction * kCells);
  std::string bar = concat("[", std::string(done, '#'), std::string(kCells - done, '.'), "] ",
                           static_cast<int>(fraction * 100), "% ", what.substr(0, kTitleColumns));
  bar_columns_ = std::max(bar_columns_, bar.size());
  bar.resize(bar_columns_, ' ');
  messages_ << '\r' + bar << std::flush;
}

}  // namespace lamina::cli
