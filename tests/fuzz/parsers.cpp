#include "tests/fuzz/parsers.h"

#include <algorithm>
#include <set>

#include "core/error.h"
#include "io/byte_order.h"
#include "io/hdf5/worker/checksum.h"
#include "io/hdf5/worker/downgrade.h"
#include "io/raw_format.h"
#include "io/sequence/names.h"
#include "io/sequence/numbering.h"
#include "io/words.h"
#include "tests/fuzz/exercise.h"

namespace lamina::testing {
namespace {

constexpr Index kChecksumBytes = 4;

void require(bool condition, const char* what) {
  if (!condition) throw std::logic_error(what);
}

/// Each begins with a signature, and ends where its checksum is.
std::vector<Range> structuresIn(std::string_view file) {
  std::vector<Range> structures;
  for (Index begin = 0; begin < std::ssize(file); ++begin) {
    if (!io::isAmong(file.substr(begin, 4), "\x89HDF OHDR OCHK FAHD FADB EAHD EAIB EASB EADB BTHD BTIN BTLF"))
      continue;
    for (Index end = begin + 4; end + kChecksumBytes <= std::ssize(file); ++end) {
      const std::uint32_t checksum = io::hdf5::checksumOf(file.substr(begin, end - begin));
      if (io::loadNumber<std::uint32_t>(&file[end], std::endian::little) != checksum) continue;
      structures.push_back({begin, end + kChecksumBytes});
      break;
    }
  }
  return structures;
}

}  // namespace

void exerciseDowngrader(std::string_view input) {
  static const std::vector<Range> structures =
      structuresIn(contentOf(LAMINA_FUZZ_SAMPLES "/downgrade/indices.h5"));
  require(!structures.empty(), "The sample has no structures");
  std::string file(input);
  file.resize(std::max(std::ssize(file), structures.back().end));
  for (const Range& structure : structures) {
    const Index at = structure.end - kChecksumBytes;
    const std::string_view content = std::string_view(file).substr(structure.begin, at - structure.begin);
    io::storeNumber(&file[at], io::hdf5::checksumOf(content), std::endian::little);
  }
  const auto read = [&](Index offset, Index bytes) { return file.substr(offset, bytes); };
  io::hdf5::Downgrader downgrader(std::ssize(file), read);
  // A structure may lie before the one that points to it.
  for (int round = 0; round < 2; ++round) {
    for (const Range& structure : structures) {
      std::string bytes = read(structure.begin, structure.size());
      downgrader.translate(structure.begin, bytes);
      require(std::ssize(bytes) == structure.size(), "A structure has changed its length");
    }
  }
}

void exerciseNames(std::string_view input) {
  // No name has a slash in it.
  const std::vector<std::string_view> lines = io::wordsOf(input, "\n/");
  const std::set<std::string> different(lines.begin(), lines.end());
  std::vector<std::string> names(different.begin(), different.end());
  if (names.empty()) return;
  std::ranges::sort(names, io::sequence::naturallyBefore);
  const std::vector<io::sequence::Place> places = io::sequence::readNumbering(names, 'Z').places;
  require(std::set(places.begin(), places.end()).size() == names.size(), "Two names have one place");
}

void exerciseRawFormat(std::string_view input) {
  io::RawFormat format;
  try {
    format = io::parseRawFormat(input);
  } catch (const UsageError&) {
    return;
  }
  require(io::parseRawFormat(io::formatRawFormat(format)) == format, "It does not come back from its text");
}

}  // namespace lamina::testing
