#include "io/sequence/numbering.h"

#include <map>
#include <set>

#include "core/text.h"
#include "io/limits.h"
#include "io/opening.h"

namespace lamina::io::sequence {
namespace {

constexpr std::string_view kDecimalDigits = "0123456789";
constexpr char kUnexplained = '?';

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

/// A number in a name.
struct Counter {
  /// The letters before it, in lower case.
  std::string word{};
  std::string digits{};
  Index value = 0;
};

std::vector<Counter> countersOf(const std::string& name) {
  const std::string lower = lowerCase(name.substr(0, suffixOffset(name)));
  std::string_view rest = lower;
  std::vector<Counter> counters;
  std::string_view before;
  while (!rest.empty()) {
    const std::string_view run = takeRun(rest);
    if (isDigit(run[0])) {
      if (before.ends_with('_') || before.ends_with('=')) before.remove_suffix(1);
      const std::string_view word = before.substr(before.find_last_not_of("abcdefghijklmnopqrstuvwxyz") + 1);
      // The last 18 digits tell a longer number from its neighbours.
      const std::string_view tail = run.substr(run.size() - std::min<std::size_t>(run.size(), 18));
      counters.push_back({std::string(word), std::string(run), parseInteger(tail).value_or(0)});
    }
    before = run;
  }
  return counters;
}

char axisOf(const Counter& counter, bool alone) {
  const auto among = [&](std::string_view words) {
    return std::ranges::count(split(words, ' '), counter.word) > 0;
  };
  if (among("z")) return 'Z';
  if (among("t tp time timepoint")) return 'T';
  if (among("c ch chan channel") || (among("w") && counter.digits.size() == 1 && !alone)) return 'C';
  if (!alone && among("pos position series scene site well tile xy")) return 'P';
  return kUnexplained;
}

/// The numbers in the names of one pattern: a row for each name, and a column for each number that varies.
class CounterTable {
 public:
  explicit CounterTable(const std::vector<std::string>& names) {
    for (const std::string& name : names) rows_.push_back(countersOf(name));
    for (std::size_t column = 0; column < rows_[0].size(); ++column) {
      if (distinct({column}) > 1) varying_.push_back(column);
    }
  }

  using Columns = std::vector<std::size_t>;

  /// The columns of each of kPlaceAxes.
  std::array<Columns, 4> assignAxes(char usual_axis) const {
    std::array<Columns, 4> axes;
    Columns explained;
    Columns unexplained;
    for (auto column = varying_.rbegin(); column != varying_.rend(); ++column) {
      const char letter = axisOf(rows_[0][*column], varying_.size() == 1);
      (letter == kUnexplained ? unexplained : explained).push_back(*column);
      if (letter == kUnexplained) continue;
      Columns& axis = axes[kPlaceAxes.find(letter)];
      (axis.empty() ? axis : axes[0]).push_back(*column);
    }
    // A running number or a time of day beside c, z and t adds nothing.
    if (distinct(explained) < std::ssize(rows_)) {
      Columns& usual = axes[kPlaceAxes.find(usual_axis)];
      Columns& axis = usual.empty() ? usual : axes[0];
      axis.insert(axis.end(), unexplained.begin(), unexplained.end());
    }
    for (Columns& axis : axes) std::ranges::sort(axis);
    return axes;
  }

  void rank(const Columns& columns, std::size_t axis, Numbering& numbering) const {
    std::map<std::vector<Index>, std::vector<std::size_t>> rows_by_key;
    for (std::size_t row = 0; row < rows_.size(); ++row) rows_by_key[keyOf(row, columns)].push_back(row);
    for (const auto& [key, rows] : rows_by_key) {
      for (const std::size_t row : rows) numbering.places[row][axis] = std::ssize(numbering.labels[axis]);
      std::vector<std::string> parts;
      for (const std::size_t column : columns)
        parts.push_back(rows_[rows[0]][column].word + rows_[rows[0]][column].digits);
      numbering.labels[axis].push_back(join(parts, " "));
    }
  }

  /// A sentence on the numbers that one axis skips or leaves in doubt, or nothing.
  std::string gapsIn(const Columns& columns) const {
    if (columns.empty()) return {};
    const Index count = distinct(columns);
    Index combinations = 1;
    for (const std::size_t column : columns) {
      if (distinct({column}) == count) return gapsInColumn(column);
      combinations = checkedProduct({combinations, distinct({column})});
    }
    return concat(
        "several numbers in its files' names vary, and nothing says what they count. The files are ",
        "opened along one axis, in the order of their names", combinations > count ? ", with gaps." : ".");
  }

 private:
  std::vector<Index> keyOf(std::size_t row, const Columns& columns) const {
    std::vector<Index> key;
    for (const std::size_t column : columns) key.push_back(rows_[row][column].value);
    return key;
  }

  Index distinct(const Columns& columns) const {
    std::set<std::vector<Index>> keys;
    for (std::size_t row = 0; row < rows_.size(); ++row) keys.insert(keyOf(row, columns));
    return std::ssize(keys);
  }

  std::string gapsInColumn(std::size_t column) const {
    std::set<Index> values;
    for (const std::vector<Counter>& row : rows_) values.insert(row[column].value);
    std::vector<std::string> gaps;
    Index previous = *values.begin();
    for (const Index value : values) {
      if (value == previous + 2) gaps.push_back(concat(previous + 1));
      if (value > previous + 2) gaps.push_back(concat(previous + 1, " to ", value - 1));
      previous = value;
    }
    if (gaps.empty()) return {};
    const std::string& word = rows_[0][column].word;
    return concat("there is a gap in its files' numbers: missing ",
                  word.empty() ? "" : concat("after '", word, "' "), "is ", listBriefly(gaps),
                  ". The files on either side are opened as neighbours.");
  }

  std::vector<std::vector<Counter>> rows_;
  Columns varying_;
};

Numbering inOrderOfNames(const std::vector<std::string>& names, char usual_axis) {
  const std::size_t axis = kPlaceAxes.find(usual_axis);
  Numbering numbering{.places = std::vector<Place>(names.size()), .labels = {{{""}, {""}, {""}, {""}}}};
  for (Index i = 0; i < std::ssize(names); ++i) numbering.places[i][axis] = i;
  numbering.labels[axis] = names;
  return numbering;
}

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
  const std::string lower = lowerCase(name);
  const std::size_t dot = suffixOffset(lower);
  std::string pattern;
  for (std::string_view rest = std::string_view(lower).substr(0, dot); !rest.empty();) {
    const std::string_view run = takeRun(rest);
    pattern += isDigit(run[0]) ? "/" : run;
  }
  const std::string suffix = lower.substr(dot);
  return pattern + (suffix == ".tiff" ? ".tif" : suffix == ".jpeg" ? ".jpg" : suffix);
}

Numbering readNumbering(const std::vector<std::string>& names, char usual_axis) {
  const std::string pattern = patternOf(names[0]);
  if (!std::ranges::all_of(names, [&](const std::string& name) { return patternOf(name) == pattern; })) {
    return inOrderOfNames(names, usual_axis);
  }
  const CounterTable table(names);
  const std::array<CounterTable::Columns, 4> axes = table.assignAxes(usual_axis);
  Numbering numbering{.places = std::vector<Place>(names.size())};
  Index cells = 1;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    table.rank(axes[axis], axis, numbering);
    if (axis == 0) continue;
    cells = checkedProduct({cells, std::ssize(numbering.labels[axis])});
    if (std::string gaps = table.gapsIn(axes[axis]); !gaps.empty())
      numbering.warnings.push_back(std::move(gaps));
  }

  const bool repeats = std::set(numbering.places.begin(), numbering.places.end()).size() < names.size();
  if (!repeats && cells <= 2 * std::ssize(names)) return numbering;
  numbering = inOrderOfNames(names, usual_axis);
  numbering.warnings = {concat("the numbers of ", names[0], " and the files like it ",
                               repeats ? "repeat" : "form no grid",
                               ", so they are opened in the order of their names.")};
  return numbering;
}

}  // namespace lamina::io::sequence
