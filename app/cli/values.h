#pragma once

#include <CLI/CLI.hpp>

#include "core/error.h"
#include "core/text.h"
#include "io/utf8_path.h"

// Options that take a value.
namespace lamina::cli {

/// Throws UsageError.
inline Index parseCount(const std::string& text, Index least) {
  const Index count = parseInteger(text).value_or(-1);
  if (count < least) throw UsageError(concat("'", text, "' is not a whole number from ", least, "."));
  return count;
}

/// `take` throws UsageError if it does not like the value.
inline CLI::Option* addValue(CLI::App& command, const std::string& name, const std::string& placeholder,
                             const std::string& help, const std::function<void(const std::string&)>& take) {
  const auto take_or_refuse = [name, take](const std::string& text) {
    try {
      if (text.empty()) throw UsageError("The value is empty.");
      take(text);
    } catch (const UsageError& error) {
      throw UsageError(concat(name, ": ", error.what()));
    }
  };
  return command.add_option_function<std::string>(name, take_or_refuse, help)->type_name(placeholder);
}

inline CLI::Option* addPath(CLI::App& command, const std::string& name, const std::string& placeholder,
                            const std::string& help, std::filesystem::path& path) {
  return addValue(command, name, placeholder, help,
                  [&path](const std::string& text) { path = io::pathFromUtf8(text); });
}

}  // namespace lamina::cli
