#pragma once

#include <filesystem>
#include <string>

// These run the window's program on `file`, and need a display. Times are in milliseconds.
namespace lamina::bench {

struct WindowRun {
  std::filesystem::path program{};
  std::filesystem::path file{};
  /// As --device has it.
  std::string device{};
};

/// From starting the program until it has drawn the first slice.
double timeLaunch(const WindowRun& run);

/// What `lamina --benchmark` prints at 1920 x 1080, with the recipe in `recipe`.
class WindowReport {
 public:
  WindowReport(const WindowRun& run, const std::filesystem::path& recipe);

  /// The time on the line that begins with `name`.
  double time(std::string_view name) const;

 private:
  std::string text_;
};

}  // namespace lamina::bench
