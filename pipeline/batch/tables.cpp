#include "pipeline/batch/tables.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/atomic_file.h"
#include "io/file_error.h"
#include "pipeline/table_file.h"

namespace lamina::batch {
namespace {

using Names = std::vector<std::string>;

/// A new name goes after the one that it follows in `more`, so that related columns stay together.
void mergeNames(Names& all, const Names& more) {
  auto after = all.begin();
  for (const std::string& name : more) {
    const auto known = std::ranges::find(all, name);
    after = std::next(known != all.end() ? known : all.insert(after, name));
  }
}

/// The columns that say which item a row is of.
class ItemColumns {
 public:
  explicit ItemColumns(const Batch& batch)
      : with_series_(
            std::ranges::any_of(batch.items, [](const Item& item) { return item.series_count > 1; })) {}

  std::string header() const { return with_series_ ? "file,series,series_name" : "file"; }
  std::string of(const Item& item) const {
    return csvField(item.name) +
           (with_series_ ? concat(",", item.series, ",", csvField(item.series_name)) : "");
  }

 private:
  bool with_series_;
};

std::string headerOf(const Names& names) {
  std::string header;
  for (const std::string& name : names) header += ',' + csvField(name);
  return header;
}

/// The fields of the next row, with their quotes. A field in quotes may hold commas and line ends.
bool readRow(std::istream& stream, Names& fields) {
  fields.assign(1, {});
  bool quoted = false;
  for (std::string line; std::getline(stream, line); fields.back() += '\n') {
    for (const char letter : line) {
      if (letter == '"') quoted = !quoted;
      if (letter == ',' && !quoted) {
        fields.emplace_back();
      } else {
        fields.back() += letter;
      }
    }
    if (!quoted) return true;
  }
  return false;
}

void appendItem(io::AtomicFile& file, const std::string& start, const Names& columns, const Record& record,
                std::istream& rows) {
  constexpr std::size_t kBufferBytes = 1 << 20;
  std::vector<std::size_t> places;
  for (const std::string& name : columns)
    places.push_back(std::ranges::find(record.columns, name) - record.columns.begin());
  std::string text;
  Names fields;
  for (Index row = 0; row < record.rows; ++row) {
    if (!readRow(rows, fields) || fields.size() != record.columns.size())
      throw Error(
          concat("The rows of ", start, " cannot be read back. Delete its result, and run the batch again."));
    text += start;
    for (const std::size_t place : places) (text += ',') += place < fields.size() ? fields[place] : "NaN";
    text += '\n';
    if (text.size() > kBufferBytes) file.append(std::exchange(text, {}));
  }
  file.append(text);
}

/// A time point and a channel, or all along an axis that has no index.
using Volume = std::pair<std::optional<Index>, std::optional<Index>>;
using Values = std::map<std::string, double>;

/// A value that holds for several volumes is repeated for each of them that has values of its own.
std::map<Volume, Values> valuesByVolume(const Record& record) {
  std::map<Volume, Values> volumes;
  for (const auto& [name, t, c, value] : record.findings) volumes[{t, c}][name] = value;
  std::set<Volume> repeated;
  for (auto& [volume, values] : volumes) {
    for (const Volume& wider : {Volume(), Volume(volume.first, {}), Volume({}, volume.second)}) {
      const auto found = volumes.find(wider);
      if (wider == volume || found == volumes.end()) continue;
      values.insert(found->second.begin(), found->second.end());
      repeated.insert(wider);
    }
  }
  for (const Volume& volume : repeated) volumes.erase(volume);
  if (volumes.empty()) volumes[{}];
  return volumes;
}

}  // namespace

void writeTable(const Batch& batch, const Report& report, const std::filesystem::path& path) {
  Names columns;
  for (const Standing& standing : report.standings) mergeNames(columns, standing.record.columns);
  const ItemColumns item_columns(batch);
  io::AtomicFile file(path, false);
  file.append(concat(item_columns.header(), headerOf(columns), "\n"));
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    if (report.standings[i].record.rows == 0) continue;
    std::ifstream rows = openRows(batch, batch.items[i]);
    appendItem(file, item_columns.of(batch.items[i]), columns, report.standings[i].record, rows);
  }
  file.commit();
}

void writeSummary(const Batch& batch, const Report& report, const std::filesystem::path& path) {
  Names columns;
  for (const Standing& standing : report.standings) {
    Names own;
    for (const Finding& finding : standing.record.findings) {
      if (std::ranges::count(own, finding.name) == 0) own.push_back(finding.name);
    }
    mergeNames(columns, own);
  }
  const ItemColumns item_columns(batch);
  const auto index = [](std::optional<Index> at) { return at ? concat(*at) : ""; };
  std::string text =
      concat(item_columns.header(), ",status,t,c", headerOf(columns), ",error,input_warning\n");
  for (std::size_t i = 0; i < batch.items.size(); ++i) {
    const Standing& standing = report.standings[i];
    for (const auto& [volume, values] : valuesByVolume(standing.record)) {
      text += concat(item_columns.of(batch.items[i]), ",", nameOf(standing.state), ",", index(volume.first),
                     ",", index(volume.second), ",");
      for (const std::string& name : columns)
        text += concat(values.contains(name) ? formatNumber(values.at(name)) : "NaN", ",");
      text += concat(csvField(standing.record.failure), ",", csvField(standing.record.input_warning), "\n");
    }
  }
  io::writeTextFile(path, text, false);
}

}  // namespace lamina::batch
