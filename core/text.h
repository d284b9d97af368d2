#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Numbers in text always have a decimal point, whatever the user's locale.
namespace lamina {

/// The fewest digits that give the value back exactly.
std::string formatNumber(double value);
std::string formatNumber(float value);
/// For a coordinate below 2^63: the same with no exponent on a whole number, since the + of 1e+05 would part
/// a list of points.
std::string formatInFull(double value);
/// At most `digits` significant digits, for people to read.
std::string formatNumber(double value, int digits);
/// "1.5 GiB".
std::string formatBytes(std::int64_t bytes);

/// The whole of `text` as a finite number, or nothing.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::int64_t> parseInteger(std::string_view text);
/// "512M", "1.5G", "64 MiB" or plain bytes. The factors are powers of 1024.
std::optional<std::int64_t> parseBytes(std::string_view text);

std::string_view trim(std::string_view text);
/// Changes A to Z only.
std::string lowerCase(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The candidate that `word` is most likely a misspelling of, if any is close.
std::optional<std::string> nearestMatch(std::string_view word, const std::vector<std::string>& candidates);
/// The end of a message that refuses `word`: "Did you mean 'x'? Allowed: x, y."
std::string suggestAmong(std::string_view word, const std::vector<std::string>& allowed);

/// Strings and numbers, one after the other.
template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string text;
  const auto append = [&text]<class Part>(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      text += formatNumber(part);
    } else if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

}  // namespace lamina
