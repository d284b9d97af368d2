#include "figure/look/lut_file.h"

#include <algorithm>

#include "figure/look/colour_maps.h"
#include "io/file.h"

namespace lamina {
namespace {

/// All reds, then all greens, then all blues.
ColourMap planarColours(std::string_view bytes, std::size_t count) {
  const auto level = [&](std::size_t at) { return static_cast<std::uint8_t>(bytes[at]); };
  std::vector<Rgb> colours;
  for (std::size_t i = 0; i < count; ++i)
    colours.push_back({level(i), level(count + i), level(2 * count + i)});
  return stretchedColours(colours);
}

/// The numbers of each line, without the lines of words at the top. Empty if it is no such table.
std::vector<std::vector<double>> rowsOfNumbers(std::string text) {
  std::ranges::replace(text, '\r', '\n');
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\t' || letter == ','; }, ' ');
  std::vector<std::vector<double>> rows;
  for (const std::string_view line : split(text, '\n')) {
    std::vector<double> row;
    bool has_words = false;
    for (const std::string_view word : split(line, ' ')) {
      if (word.empty()) continue;
      const std::optional<double> number = parseNumber(word);
      has_words = has_words || !number;
      row.push_back(number.value_or(0));
    }
    if (has_words && !rows.empty()) return {};
    if (!has_words && !row.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

ColourMap coloursOfTable(const io::File& file, const std::vector<std::vector<double>>& rows) {
  ColourMap colours;
  for (std::size_t entry = 0; entry < colours.size(); ++entry) {
    // A fourth column is an index, and comes first.
    const std::vector<double>& row = rows[entry];
    if (row.size() != 3 && row.size() != 4)
      throw file.damaged("its colour ", entry, " has ", row.size(), " numbers, not 3 or 4");
    const auto level = [&](std::size_t from_end) {
      const double value = row[row.size() - from_end];
      if (value < 0 || value > 255) throw file.damaged("its colour ", entry, " is not within 0 to 255");
      return static_cast<std::uint8_t>(value);
    };
    colours[entry] = {level(3), level(2), level(1)};
  }
  return colours;
}

}  // namespace

ColourMap loadLut(const std::filesystem::path& path) {
  constexpr Index kMostBytes = 100'000;
  constexpr std::size_t kHeaderBytes = 32;
  const io::File file(path);
  const std::string bytes = file.size() > kMostBytes ? "" : file.readBlock(0, file.size());
  if (bytes.starts_with("ICOL") && bytes.size() > kHeaderBytes) {
    const std::size_t count = io::loadNumber<std::uint16_t>(&bytes[6], std::endian::big);
    if (count == 0 || count > 256) throw file.damaged("it claims ", count, " colours");
    if (bytes.size() < kHeaderBytes + 3 * count) throw file.damaged("it ends before its colours do");
    return planarColours(std::string_view(bytes).substr(kHeaderBytes), count);
  }
  if (bytes.size() == 768 || bytes.size() == 970) return planarColours(bytes, 256);
  std::vector<std::vector<double>> rows = rowsOfNumbers(bytes);
  // ImageJ takes the first of more than 256 rows for a heading.
  if (rows.size() == 257 || rows.size() == 258) rows.erase(rows.begin());
  if (rows.size() == 256 || rows.size() == 257) return coloursOfTable(file, rows);
  throw file.error("is not an ImageJ colour map, which is 768 bytes, or 256 lines of red, green and blue.");
}

}  // namespace lamina
