#pragma once

#include <QCoreApplication>

#include "core/text.h"
#include "io/process.h"

namespace lamina::testing {

struct Outcome {
  /// -1 after a signal, and 124 if the command took too long.
  Index status = 0;
  std::string output{};
};

/// Runs a command in a folder that also takes its settings, with Lamina's programs on the path.
/// ThreadSanitizer cannot follow a QProcess.
inline Outcome shell(const std::filesystem::path& folder, const QString& line) {
  const std::string script = R"(cd "$1" || exit 125; unset LAMINA_DISPLAY
      export PATH="$2:$PATH" XDG_CONFIG_HOME="$1/settings" XDG_DATA_HOME="$1/settings"
      exec timeout 120 sh -c "$3")";
  io::Process process("/bin/sh", {"-c", script, "sh", folder.string(),
                                  QCoreApplication::applicationDirPath().toStdString(), line.toStdString()});
  const std::string ending = process.finish({}).value_or("exit status 0");
  return {ending.starts_with("exit") ? parseInteger(split(ending, ' ').back()).value_or(-1) : -1,
          process.messages(1 << 20)};
}

}  // namespace lamina::testing
