#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace lamina {

/// A test of one column of a table, such as volume>=10. NaN fails every test.
struct Condition {
  enum class Comparison : std::uint8_t { AtMost, AtLeast, Unequal, Below, Above, Equal };

  std::string column{};
  Comparison comparison = Comparison::Equal;
  double value = 0;

  bool holdsFor(double number) const;
  bool operator==(const Condition&) const = default;
};

/// Conditions with commas between them, all of which must hold. Throws UsageError, which shows the form.
std::vector<Condition> parseConditions(std::string_view text);
/// The text that parseConditions reads back.
std::string formatConditions(const std::vector<Condition>& conditions);

}  // namespace lamina
