#include "core/text.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace lamina {
namespace {

template <class... Arguments>
std::string toChars(Arguments... arguments) {
  std::array<char, 64> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

/// Left alone, to_chars writes 100000 as 1e+05, because that is shorter.
template <class Real>
std::string shortest(Real value) {
  if (std::isnan(value)) return "NaN";
  const bool plain = std::abs(value) >= Real(1e-4) && std::abs(value) < Real(1e15);
  return plain ? toChars(value, std::chars_format::fixed) : toChars(value);
}

template <class Number>
std::optional<Number> fromChars(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// The insertions, deletions, replacements and swaps of neighbours that turn one word into the other.
std::size_t editDistance(std::string_view from, std::string_view to) {
  std::vector costs(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  std::iota(costs[0].begin(), costs[0].end(), 0);
  for (std::size_t i = 1; i <= from.size(); ++i) {
    costs[i][0] = i;
    for (std::size_t k = 1; k <= to.size(); ++k) {
      const std::size_t replaced = costs[i - 1][k - 1] + (from[i - 1] == to[k - 1] ? 0 : 1);
      costs[i][k] = std::min({replaced, costs[i - 1][k] + 1, costs[i][k - 1] + 1});
      if (i > 1 && k > 1 && from[i - 1] == to[k - 2] && from[i - 2] == to[k - 1]) {
        costs[i][k] = std::min(costs[i][k], costs[i - 2][k - 2] + 1);
      }
    }
  }
  return costs.back().back();
}

}  // namespace

std::string formatNumber(double value) {
  return shortest(value);
}

std::string formatNumber(float value) {
  return shortest(value);
}

std::string formatNumber(double value, int digits) {
  return shortest(parseNumber(toChars(value, std::chars_format::general, digits)).value_or(value));
}

std::string formatInFull(double value) {
  return value == std::round(value) ? std::to_string(std::llround(value)) : formatNumber(value);
}

std::string formatBytes(std::int64_t bytes) {
  constexpr std::array kMultiples = {" bytes", " KiB", " MiB", " GiB", " TiB"};
  auto amount = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; amount >= 1024 && unit + 1 < kMultiples.size(); ++unit) amount /= 1024;
  return formatNumber(amount, amount >= 1000 ? 4 : 3) + kMultiples.at(unit);
}

std::optional<double> parseNumber(std::string_view text) {
  const std::optional<double> value = fromChars<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::optional<std::int64_t> parseInteger(std::string_view text) {
  return fromChars<std::int64_t>(text);
}

std::optional<std::int64_t> parseBytes(std::string_view text) {
  std::string amount = lowerCase(trim(text));
  if (amount.ends_with("ib")) {
    amount.resize(amount.size() - 2);
  } else if (amount.ends_with('b')) {
    amount.pop_back();
  }
  int exponent = 0;
  if (const auto prefix = amount.empty() ? std::string::npos : std::string_view("kmgt").find(amount.back());
      prefix != std::string::npos) {
    exponent = 10 * static_cast<int>(prefix + 1);
    amount.pop_back();
  }
  const double bytes = std::ldexp(parseNumber(amount).value_or(0), exponent);
  if (bytes < 1 || bytes >= 0x1p62) return std::nullopt;
  return static_cast<std::int64_t>(bytes);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::optional<std::string> nearestMatch(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string lower = lowerCase(word.substr(0, 64));
  std::optional<std::string> nearest;
  std::size_t least = lower.size() / 2 + 1;
  for (const std::string& candidate : candidates) {
    const std::string other = lowerCase(candidate);
    const bool abbreviated = lower.size() >= 3 && other.size() >= 3 && lower != other &&
                             (other.starts_with(lower) || lower.starts_with(other));
    const std::size_t distance = abbreviated ? 1 : editDistance(lower, other);
    if (distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestAmong(std::string_view word, const std::vector<std::string>& allowed) {
  const std::optional<std::string> nearest = nearestMatch(word, allowed);
  return concat(nearest ? concat("Did you mean '", *nearest, "'? ") : "", "Allowed: ", join(allowed, ", "),
                ".");
}

}  // namespace lamina
