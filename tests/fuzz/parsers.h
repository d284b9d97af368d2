#pragma once

#include <array>
#include <string_view>

// Parsers that opening a file does not reach, or only in a worker, where a fuzzer would see nothing of them.
namespace lamina::testing {

/// The input is an HDF5 file that is laid out as the sample is. Its checksums are made to fit.
void exerciseDowngrader(std::string_view input);
/// The input has the name of a file on each line.
void exerciseNames(std::string_view input);
void exerciseRawFormat(std::string_view input);

struct Parser {
  /// Of its fuzzer, and of the folder of its samples.
  std::string_view name;
  /// Throws nothing unless it has found a fault.
  void (*exercise)(std::string_view input);
};
inline constexpr std::array kParsers = {Parser{"downgrade", exerciseDowngrader},
                                        Parser{"names", exerciseNames}, Parser{"raw", exerciseRawFormat}};

/// Null if the samples of that name are files to open.
inline const Parser* findParser(std::string_view name) {
  for (const Parser& parser : kParsers) {
    if (parser.name == name) return &parser;
  }
  return nullptr;
}

}  // namespace lamina::testing
