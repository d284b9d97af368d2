#include "io/sequence/numbering.h"

#include <map>
#include <set>
#include <utility>

#include "core/text.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/sequence/names.h"
#include "io/words.h"

namespace lamina::io::sequence {
namespace {

constexpr char kUnexplained = '?';

char axisOf(const Counter& counter, bool alone) {
  const auto among = [&](std::string_view words) { return isAmong(counter.word, words); };
  // As in "Sample C-001", the letter may be a name.
  if (alone && counter.detached && counter.word.size() == 1) return kUnexplained;
  if (among("z")) return 'Z';
  if (among("t tp time timepoint")) return 'T';
  if (among("c ch chan channel") || (among("w") && counter.text.size() == 1 && !alone)) return 'C';
  if (!alone && among("pos position series scene site well tile xy")) return 'P';
  return kUnexplained;
}

std::vector<std::string> skippedCounts(const std::map<Index, std::string>& values) {
  std::vector<std::string> gaps;
  Index previous = values.begin()->first;
  for (const auto& [value, text] : values) {
    if (value == previous + 2) gaps.push_back(concat(previous + 1));
    if (value > previous + 2) gaps.push_back(concat(previous + 1, " to ", value - 1));
    previous = value;
  }
  return gaps;
}

/// Angles and depths are rounded or measured, so a gap is a step well beyond the usual one. There are at
/// least two values.
std::vector<std::string> longSteps(const std::map<Index, std::string>& values) {
  std::vector<Index> steps;
  for (auto next = ++values.begin(); next != values.end(); ++next)
    steps.push_back(next->first - std::prev(next)->first);
  std::ranges::sort(steps);
  const Index usual = steps[(steps.size() - 1) / 2];
  std::vector<std::string> gaps;
  for (auto next = ++values.begin(); next != values.end(); ++next) {
    if (next->first - std::prev(next)->first > usual + usual / 2)
      gaps.push_back(concat("what lies between ", std::prev(next)->second, " and ", next->second));
  }
  return gaps;
}

/// The numbers in the names of one pattern: a row for each name, and a column for each number that varies.
class CounterTable {
 public:
  explicit CounterTable(const std::vector<ReadName>& names) {
    for (const ReadName& name : names) rows_.push_back(name.counters);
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
    if (!explained.empty()) dropNeedless(unexplained, explained);
    Columns& usual = axes[kPlaceAxes.find(usual_axis)];
    std::ranges::copy(unexplained, std::back_inserter(usual.empty() ? usual : axes[0]));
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
        parts.push_back(rows_[rows[0]][column].word + rows_[rows[0]][column].text);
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
  /// A running number, a time of day or a channel's wavelength is needless if it tells no files apart that
  /// the explained numbers and those before it do not. An hour is kept, though its minutes may do by
  /// themselves.
  void dropNeedless(Columns& unexplained, Columns known) const {
    std::ranges::sort(unexplained);
    for (const std::size_t column : std::exchange(unexplained, {})) {
      const Index before = distinct(known);
      known.push_back(column);
      if (distinct(known) > before) unexplained.push_back(column);
    }
  }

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
    std::map<Index, std::string> values;
    for (const std::vector<Counter>& row : rows_) values.emplace(row[column].value, row[column].text);
    const std::vector<std::string> gaps =
        rows_[0][column].measures ? longSteps(values) : skippedCounts(values);
    if (gaps.empty()) return {};
    const std::string& word = rows_[0][column].word;
    return concat("there is a gap in its files' numbers: missing ",
                  word.empty() ? "" : concat("after '", word, "' "), "is ", listBriefly(gaps),
                  ". The files on either side are opened as neighbours.");
  }

  std::vector<std::vector<Counter>> rows_;
  Columns varying_;
};

/// What one position lacks and another has. It may end earlier in z or time.
std::vector<std::string> gapsInPositions(const Numbering& numbering) {
  std::vector<std::string> gaps;
  for (std::size_t axis = 1; axis < kPlaceAxes.size(); ++axis) {
    const std::vector<std::string>& labels = numbering.labels[axis];
    std::vector<std::set<Index>> ranks(numbering.labels[0].size());
    Index used = 0;
    for (const Place& place : numbering.places) used += ranks[place[0]].insert(place[axis]).second ? 1 : 0;
    // The positions then share no number, as with a running one.
    if (used == std::ssize(labels)) continue;
    for (std::size_t position = 0; position < ranks.size(); ++position) {
      std::set<Index>& own = ranks[position];
      if (kPlaceAxes[axis] == 'C') own.insert(std::ssize(labels));
      for (Index next = 0; const Index rank : own) {
        if (rank > next) {
          gaps.push_back(concat(labels[next], rank > next + 1 ? " to " + labels[rank - 1] : "", " in ",
                                numbering.labels[0][position]));
        }
        next = rank + 1;
      }
    }
  }
  return gaps;
}

Numbering inOrderOfNames(const std::vector<std::string>& names, char usual_axis) {
  const std::size_t axis = kPlaceAxes.find(usual_axis);
  Numbering numbering{.places = std::vector<Place>(names.size()), .labels = {{{""}, {""}, {""}, {""}}}};
  for (Index i = 0; i < std::ssize(names); ++i) numbering.places[i][axis] = i;
  numbering.labels[axis] = names;
  return numbering;
}

}  // namespace

Numbering readNumbering(const std::vector<std::string>& names, char usual_axis) {
  const std::vector<ReadName> read = readNames(names);
  if (std::ranges::count(read, read[0].pattern, &ReadName::pattern) < std::ssize(read))
    return inOrderOfNames(names, usual_axis);
  const CounterTable table(read);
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

  if (const std::vector<std::string> gaps = gapsInPositions(numbering); !gaps.empty()) {
    numbering.warnings.push_back(concat("there is a gap in some of its series: missing is ",
                                        listBriefly(gaps), ". The files after a gap move up."));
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
