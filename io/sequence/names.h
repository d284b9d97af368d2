#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/box.h"

// The numbers in the names of files.
namespace lamina::io::sequence {

/// "s2" comes before "S10".
bool naturallyBefore(std::string_view left, std::string_view right);

/// What names that may be of one sequence have in common: all but their letter case and their numbers, with
/// anything that may be a sign or a fraction.
std::string patternOf(std::string_view name);

/// A number in a name.
struct Counter {
  /// The letters before it, in lower case.
  std::string word{};
  /// As it is written.
  std::string text{};
  /// In units of the last decimal place that this number has in any of the names.
  Index value = 0;
  /// It has a sign or a fraction in some of the names, so it need not go in steps of 1.
  bool measures = false;
  /// A hyphen or a space stands between it and its word.
  bool detached = false;
};

struct ReadName {
  /// Names of one sequence have the same one, and as many counters.
  std::string pattern{};
  std::vector<Counter> counters{};
};

/// Only the other names tell whether a hyphen is a sign, and a dot a decimal point.
std::vector<ReadName> readNames(const std::vector<std::string>& names);

}  // namespace lamina::io::sequence
