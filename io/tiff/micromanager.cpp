// Micro-Manager adds OME-XML when it closes a file. A file that lacks it still has an index of its pages.
#include <cmath>

#include "io/limits.h"
#include "io/tiff/json_fields.h"
#include "io/tiff/kinds.h"
#include "io/tiff/scale.h"
#include "io/units.h"

namespace lamina::io::tiff {
namespace {

constexpr Index kIndexOffsetMark = 54773648;
constexpr Index kIndexMark = 3453623;
constexpr Index kSummaryMark = 2355492;

struct IndexedPage {
  /// Position, frame, slice and channel.
  std::array<Index, 4> place{};
  Index directory = 0;
};

std::vector<IndexedPage> readIndex(const File& file, Index offset, std::endian order) {
  constexpr Index kEntryBytes = 20;
  if (!file.holds(offset, 8) || file.readNumber<std::uint32_t>(offset, order) != kIndexMark) return {};
  const Index bytes = kEntryBytes * file.readNumber<std::uint32_t>(offset + 4, order);
  if (!file.holds(offset + 8, bytes)) return {};
  const std::string stored = file.readBlock(offset + 8, bytes);
  std::vector<IndexedPage> index;
  for (Index at = 0; at < bytes; at += kEntryBytes) {
    const auto field = [&](Index i) -> Index {
      return loadNumber<std::uint32_t>(&stored[at + 4 * i], order);
    };
    if (field(4) != 0) index.push_back({{field(3), field(2), field(1), field(0)}, field(4)});
  }
  return index;
}

/// A file may begin at any position or frame, so the numbers of each axis are counted from its least.
std::vector<Axis> countFromZero(std::vector<IndexedPage>& index) {
  std::vector<Axis> axes;
  for (std::size_t axis = 0; axis < 4; ++axis) {
    std::map<Index, Index> ranks;
    for (const IndexedPage& page : index) ranks[page.place[axis]] = 0;
    Index length = 0;
    for (auto& [number, rank] : ranks) rank = length++;
    for (IndexedPage& page : index) page.place[axis] = ranks[page.place[axis]];
    axes.push_back({"PTZC"[axis], length});
  }
  return axes;
}

void applySummary(const JsonFields& summary, const Directory& tags, StackInfo& info) {
  std::optional<double> pixel = summary.number("PixelSize_um");
  const Calibration tagged = readResolution(tags);
  if (!(pixel > 0.0) && tagged.spacing.x && tagged.unit)
    pixel = convertLength(*tagged.spacing.x, *tagged.unit, Unit::Micrometre);
  const double depth = std::abs(summary.number("z-step_um").value_or(0));
  info.calibration = calibrationOf({{depth, "um"}, {pixel, "um"}, {pixel, "um"}});
  info.calibration.frame_interval_s = inSeconds(summary.number("Interval_ms"), "ms");
  if (info.shape.c > 1) return;
  info.channels.clear();
  for (const std::string& name : summary.list("ChNames")) {
    if (std::ssize(info.channels) < kMaxChannels) info.channels.push_back({.name = name});
  }
}

}  // namespace

std::optional<Dataset> readMicroManager(const Contents& contents, Opening& opening) {
  const File& file = contents.file();
  const std::endian order = contents.first().order();
  const auto word = [&](Index at) -> Index { return file.readNumber<std::uint32_t>(at, order); };
  if (!file.holds(0, 40) || word(8) != kIndexOffsetMark || word(32) != kSummaryMark) return std::nullopt;
  std::vector<IndexedPage> index = readIndex(file, word(12), order);
  if (index.empty()) {
    if (!opening.foundDamage())
      opening.reportDamage(file.path(),
                           "is truncated or incomplete: Micro-Manager's index of its pages is missing",
                           "Its pages are opened without it");
    return std::nullopt;
  }

  const PageRecord& first = contents.pages()[0];
  PageStack stack{.info = contents.infoOf(first), .axes = countFromZero(index)};
  if (pageCount(stack.axes) > 64 * std::ssize(index)) throw file.damaged("its index of pages makes no sense");
  std::map<Index, PageRef> by_directory;
  for (const PageRecord& page : contents.pages())
    by_directory[page.directory] = contents.refer(page, first.format);
  stack.pages.resize(pageCount(stack.axes));
  for (const IndexedPage& page : index) {
    Index place = 0;
    for (std::size_t axis = 0; axis < 4; ++axis) place = place * stack.axes[axis].length + page.place[axis];
    stack.pages[place] = by_directory[page.directory];
  }

  Dataset dataset{.format = "Micro-Manager TIFF", .metadata = file.readBlock(40, word(36))};
  applySummary(JsonFields(dataset.metadata), contents.first(), stack.info);
  addSeries(dataset, file.path(), std::move(stack), opening);
  return dataset;
}

}  // namespace lamina::io::tiff
