#include "bench/window.h"

#include <array>
#include <cstdio>
#include <memory>

#include "bench/timing.h"
#include "core/error.h"
#include "core/text.h"

namespace lamina::bench {
namespace {

std::string shellWord(const std::filesystem::path& path) {
  std::string word = "'";
  for (const char letter : path.string()) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

/// What the program writes to either of its outputs.
std::string outputOf(std::string_view environment, const WindowRun& run, const std::string& options) {
  const std::string command = concat(environment, shellWord(run.program), " ", shellWord(run.file),
                                     " --device ", run.device, " --size 1920x1080 ", options, " 2>&1");
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"),
                                                   pclose);  // NOLINT(cert-env33-c)
  if (!pipe) throw Error("The window cannot be started.");
  std::string text;
  std::array<char, 4096> buffer{};
  while (const std::size_t bytes = std::fread(buffer.data(), 1, buffer.size(), pipe.get()))
    text.append(buffer.data(), bytes);
  return text;
}

/// The first word that is a number, on the line that holds `name`.
double numberBeside(std::string_view name, std::string_view text) {
  for (const std::string_view line : split(text, '\n')) {
    const std::size_t at = line.find(name);
    if (at == std::string_view::npos) continue;
    const std::string rest = concat(line.substr(0, at), line.substr(at + name.size()));
    for (const std::string_view word : split(rest, ' ')) {
      if (const std::optional<double> number = parseNumber(word)) return *number;
    }
  }
  throw Error(concat("The window did not report '", name, "'. It said: ", trim(text)));
}

}  // namespace

double timeLaunch(const WindowRun& run) {
  const std::string screenshot = shellWord(run.file.parent_path() / "window.png");
  std::vector<double> times(3);
  for (double& time : times) {
    const std::chrono::duration<double> start = std::chrono::system_clock::now().time_since_epoch();
    const std::string trace = outputOf("LAMINA_TRACE=1 ", run, "--screenshot " + screenshot);
    time = 1000 * (numberBeside("first-slice", trace) - start.count());
  }
  return medianOf(times);
}

WindowReport::WindowReport(const WindowRun& run, const std::filesystem::path& recipe)
    : text_(outputOf(run.device == "cuda" ? "LAMINA_DISPLAY=interop " : "", run,
                     "--benchmark --recipe " + shellWord(recipe))) {}

double WindowReport::time(std::string_view name) const {
  return numberBeside(name, text_);
}

}  // namespace lamina::bench
