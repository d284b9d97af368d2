#include "io/sequence/names.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/text.h"

namespace lamina::io::sequence {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
/// So that a number with a fraction fits in an Index.
constexpr std::size_t kLongestPart = 9;

bool isDigit(char letter) {
  return letter >= '0' && letter <= '9';
}

/// Removes a run of digits, or of anything else, from the front of `text`.
std::string_view takeRun(std::string_view& text) {
  const std::string_view run = text.substr(
      0, isDigit(text[0]) ? text.find_first_not_of(kDecimalDigits) : text.find_first_of(kDecimalDigits));
  text.remove_prefix(run.size());
  return run;
}

/// Where the suffix begins, or the end if there is none. In "scan.007" the digits are a counter.
std::size_t suffixOffset(std::string_view name) {
  const std::size_t dot = name.rfind('.');
  return name.find_first_not_of(kDecimalDigits, dot + 1) == std::string_view::npos
             ? name.size()
             : std::min(dot, name.size());
}

std::string_view withoutPadding(std::string_view digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

/// The last 18 digits tell a longer number from its neighbours.
Index valueOfDigits(std::string_view digits) {
  return parseInteger(digits.substr(digits.size() - std::min<std::size_t>(digits.size(), 18))).value_or(0);
}

/// A run of digits, with what may belong to it.
struct Numeral {
  std::string before{};
  /// "+", "-" or empty.
  std::string sign{};
  std::string whole{};
  std::string fraction{};
};

struct SplitName {
  std::vector<Numeral> numerals{};
  /// What follows the last, with the suffix in its usual spelling.
  std::string end{};
};

SplitName splitName(std::string_view name) {
  const std::string lower = lowerCase(name);
  const std::size_t dot = suffixOffset(lower);
  const auto dot_and_digit = [](std::string_view text) {
    return text.size() > 1 && text[0] == '.' && isDigit(text[1]);
  };
  SplitName parts;
  for (std::string_view rest = std::string_view(lower).substr(0, dot); !rest.empty();) {
    if (!isDigit(rest[0])) {
      parts.end = takeRun(rest);
      continue;
    }
    Numeral numeral{.before = std::exchange(parts.end, {}), .whole = std::string(takeRun(rest))};
    // What is alone between two numbers separates them, as in a date.
    const bool joined = !parts.numerals.empty() && numeral.before.size() == 1;
    if (dot_and_digit(rest) && !(joined && numeral.before == ".")) {
      std::string_view after = rest.substr(1);
      if (const std::string_view fraction = takeRun(after); !dot_and_digit(after)) {
        numeral.fraction = fraction;
        rest = after;
      }
    }
    if (!joined && (numeral.before.ends_with('-') || numeral.before.ends_with('+'))) {
      numeral.sign = numeral.before.back();
      numeral.before.pop_back();
    }
    parts.numerals.push_back(std::move(numeral));
  }
  const std::string suffix = lower.substr(dot);
  parts.end += suffix == ".tiff" ? ".tif" : suffix == ".jpeg" ? ".jpg" : suffix;
  return parts;
}

std::string loosePattern(const SplitName& name) {
  std::string pattern;
  for (const Numeral& numeral : name.numerals) pattern += numeral.before + "/";
  return pattern + name.end;
}

/// What the names of one loose pattern have at one place.
class NumeralColumn {
 public:
  explicit NumeralColumn(const std::vector<const Numeral*>& numerals) {
    for (const Numeral* numeral : numerals) {
      signs_.insert(numeral->sign);
      wholes_.insert(valueOfDigits(numeral->whole));
      fractions_.insert(valueOfDigits(numeral->fraction));
      widths_.insert(numeral->fraction.size());
      pairs_.insert(numeral->whole + "." + numeral->fraction);
      too_long_ |= std::max(numeral->whole.size(), numeral->fraction.size()) > kLongestPart;
      padded_fraction_ |= numeral->fraction.size() > 1 && numeral->fraction[0] == '0';
      padded_ |= numeral->whole.size() > 1 && numeral->whole[0] == '0';
      ends_in_zero_ |= numeral->fraction.size() > 1 && numeral->fraction.ends_with('0');
      bare_zero_ |= numeral->sign.empty() && valueOfDigits(numeral->whole) == 0;
    }
    const std::string& before = numerals[0]->before;
    set_apart_ = before.empty() || std::string_view("_- =([,").find(before.back()) != std::string_view::npos;
    decimal_ = findsDecimals();
    signed_ = findsSigns();
  }

  void append(const Numeral& numeral, ReadName& name) const {
    std::string_view before = numeral.before;
    if (before.ends_with('_') || before.ends_with('=') || before.ends_with(' ')) before.remove_suffix(1);
    Counter counter{.text = numeral.whole,
                    .value = valueOfDigits(numeral.whole),
                    .measures = signed_ || decimal_,
                    .detached = numeral.before.ends_with(' ') || (!signed_ && !numeral.sign.empty())};
    counter.word = before.substr(before.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
    if (decimal_) {
      const std::string zeros(*widths_.rbegin() - numeral.fraction.size(), '0');
      counter.value = valueOfDigits(numeral.whole + numeral.fraction + zeros);
      if (!numeral.fraction.empty()) counter.text += "." + numeral.fraction;
    }
    if (signed_) counter.text.insert(0, numeral.sign);
    if (signed_ && numeral.sign == "-") counter.value = -counter.value;
    name.pattern += concat(numeral.before, signed_ ? "" : numeral.sign, "/");
    name.counters.push_back(std::move(counter));
    if (decimal_ || numeral.fraction.empty()) return;
    name.pattern += "./";
    name.counters.push_back({.text = numeral.fraction, .value = valueOfDigits(numeral.fraction)});
  }

 private:
  static bool beginsCounting(const std::set<Index>& values) { return values.contains(*values.begin() + 1); }

  /// Not in "v1.9", "v1.10", nor in "c1.001", "c1.002", "c2.001", where a second counter follows the dot.
  bool findsDecimals() const {
    const std::size_t width = *widths_.rbegin();
    if (width == 0 || too_long_) return false;
    if (signs_.size() > 1 || pairs_.size() == wholes_.size()) return true;
    // A counter that has lost its 10 still takes most of the values from its first to its last.
    const bool dense = *fractions_.rbegin() - *fractions_.begin() < std::ssize(fractions_) * 5 / 4;
    if (widths_.size() > 1) return !ends_in_zero_ && (!dense || padded_fraction_ || widths_.contains(0));
    const bool carries =
        fractions_.contains(0) && fractions_.contains(valueOfDigits(std::string(width, '9')));
    return carries || !beginsCounting(fractions_);
  }

  /// Not in "img-001", nor in "scan_-1", "scan_-2", nor where "img1" and "img-1" may be two sequences.
  bool findsSigns() const {
    if (!signs_.contains("-")) return signs_.size() > 1;
    if (signs_.size() > 1) return set_apart_ || signs_.contains("+") || bare_zero_ || decimal_;
    return set_apart_ && (decimal_ || (*widths_.rbegin() == 0 && !padded_ && !beginsCounting(wholes_)));
  }

  std::set<std::string> signs_;
  std::set<Index> wholes_;
  std::set<Index> fractions_;
  std::set<std::size_t> widths_;
  std::set<std::string> pairs_;
  bool too_long_ = false;
  bool padded_ = false;
  bool padded_fraction_ = false;
  bool ends_in_zero_ = false;
  bool bare_zero_ = false;
  /// Something other than the hyphen separates the number from what is before it.
  bool set_apart_ = false;
  bool decimal_ = false;
  bool signed_ = false;
};

}  // namespace

bool naturallyBefore(std::string_view left, std::string_view right) {
  const std::string lower_left = lowerCase(left);
  const std::string lower_right = lowerCase(right);
  std::string_view first = lower_left;
  std::string_view second = lower_right;
  while (!first.empty() && !second.empty()) {
    std::string_view one = takeRun(first);
    std::string_view other = takeRun(second);
    if (isDigit(one[0]) && isDigit(other[0])) {
      one = withoutPadding(one);
      other = withoutPadding(other);
      if (one.size() != other.size()) return one.size() < other.size();
    }
    if (one != other) return one < other;
  }
  return first.empty() && second.empty() ? left < right : first.empty();
}

std::string patternOf(std::string_view name) {
  return loosePattern(splitName(name));
}

std::vector<ReadName> readNames(const std::vector<std::string>& names) {
  std::vector<SplitName> parts;
  std::map<std::string, std::vector<std::size_t>> alike;
  for (std::size_t i = 0; i < names.size(); ++i)
    alike[loosePattern(parts.emplace_back(splitName(names[i])))].push_back(i);
  std::vector<ReadName> read(names.size());
  for (const auto& [pattern, rows] : alike) {
    for (std::size_t place = 0; place < parts[rows[0]].numerals.size(); ++place) {
      std::vector<const Numeral*> numerals;
      for (const std::size_t row : rows) numerals.push_back(&parts[row].numerals[place]);
      const NumeralColumn column(numerals);
      for (const std::size_t row : rows) column.append(parts[row].numerals[place], read[row]);
    }
    for (const std::size_t row : rows) read[row].pattern += parts[row].end;
  }
  return read;
}

}  // namespace lamina::io::sequence
