// Zeiss LSM: each page has all the channels of a slice, and is followed by a thumbnail.
#include "io/limits.h"
#include "io/tiff/kinds.h"

namespace lamina::io::tiff {
namespace {

/// Where the fields of the record in the LSM tag are.
enum class LsmField : Index {
  RecordBytes = 4,
  Height = 12,
  Slices = 16,
  Frames = 24,
  VoxelWidth = 40,
  VoxelHeight = 48,
  VoxelDepth = 56,
  ScanType = 88,
  ColoursOffset = 108,
  Interval = 112,
  Positions = 264,
  Tiles = 268,
};

class LsmRecord {
 public:
  explicit LsmRecord(std::string bytes) : bytes_(std::move(bytes)) {
    bytes_ = bytes_.substr(0, get<std::uint32_t>(LsmField::RecordBytes));
  }

  /// 0 if the record is of a version that ends before the field.
  template <class T>
  T get(LsmField field) const {
    const auto at = static_cast<std::size_t>(field);
    return at + sizeof(T) <= bytes_.size()
               ? loadNumber<T>(bytes_.substr(at, sizeof(T)).data(), std::endian::little)
               : T{};
  }
  Index length(LsmField field) const { return std::max<Index>(get<std::int32_t>(field), 1); }
  double micrometres(LsmField field) const { return get<double>(field) * 1e6; }

 private:
  std::string bytes_;
};

std::vector<Channel> lsmChannels(const File& file, Index offset, Index count) {
  if (offset == 0 || !file.holds(offset, 24)) return {};
  const Index bytes = file.readNumber<std::uint32_t>(offset, std::endian::little);
  if (!file.holds(offset, bytes)) return {};
  const std::string block = file.readBlock(offset, bytes);
  const auto word = [&](Index at) -> Index {
    return at + 4 <= bytes ? loadNumber<std::uint32_t>(&block[at], std::endian::little) : 0;
  };

  std::vector<Channel> channels(count);
  Index name_at = word(16);
  for (Index c = 0; c < count; ++c) {
    const Index colour = c < word(4) ? word(word(12) + 4 * c) & 0xFFFFFF : 0;
    const auto part = [colour](int shift) { return static_cast<std::uint8_t>(colour >> shift); };
    if (colour != 0) channels[c].colours = colourRamp({part(0), part(8), part(16)});
    // A name has its length before it and a zero after it.
    if (c >= word(8) || name_at + 4 + word(name_at) > bytes) continue;
    const std::string name = block.substr(name_at + 4, word(name_at));
    channels[c].name = name.substr(0, name.find('\0'));
    name_at += 4 + word(name_at);
  }
  return channels;
}

/// Offsets have 32 bits, and start again at each 4 GiB. The pixels of one time point are written for all
/// positions before the next, while the pages are listed position by position.
void unwrapOffsets(const std::vector<PageRecord>& pages, Index frames, Index slices,
                   std::vector<PageRef>& references) {
  std::vector<Index> order(pages.size());
  for (Index i = 0; i < std::ssize(order); ++i) order[i] = i;
  std::ranges::stable_sort(order, {}, [&](Index i) { return i / slices % frames; });
  Index shift = 0;
  Index previous = 0;
  for (const Index i : order) {
    if (!references[i].file) continue;
    if (pages[i].first_offset < previous) shift += Index{1} << 32;
    previous = pages[i].first_offset;
    references[i].shift = shift;
  }
}

}  // namespace

std::optional<Dataset> readLsm(const Contents& contents, Opening& opening) {
  if (!contents.first().has(Tag::ZeissLsm)) return std::nullopt;
  const LsmRecord record(contents.first().bytes(Tag::ZeissLsm));
  const std::vector<PageRecord> pages = contents.mainPages();
  PageStack stack{.info = contents.infoOf(pages[0]), .pages = contents.refer(pages)};
  StackInfo& info = stack.info;
  Index slices = record.length(LsmField::Slices);
  Index frames = record.length(LsmField::Frames);
  info.calibration = {.spacing = {.y = record.micrometres(LsmField::VoxelHeight),
                                  .x = record.micrometres(LsmField::VoxelWidth)},
                      .unit = Unit::Micrometre};
  if (record.length(LsmField::Height) == 1 && info.shape.y > 1) {
    // A line was scanned, and the rows of a page are its depths or its times.
    const bool depths = slices == info.shape.y;
    info.calibration.spacing.y = depths ? record.micrometres(LsmField::VoxelDepth) : 0;
    (depths ? slices : frames) = 1;
  }
  if (slices > 1) info.calibration.spacing.z = record.micrometres(LsmField::VoxelDepth);
  if (frames > 1) info.calibration.frame_interval_s = record.get<double>(LsmField::Interval);
  std::vector<Channel> channels =
      lsmChannels(contents.file(), record.get<std::uint32_t>(LsmField::ColoursOffset), info.shape.c);
  if (!channels.empty()) info.channels = std::move(channels);

  stack.axes = {{'P', record.length(LsmField::Tiles) * record.length(LsmField::Positions)},
                {'T', frames},
                {'Z', slices}};
  if (pageCount(stack.axes) < std::ssize(pages)) stack.axes = {{'Z', std::ssize(pages)}};
  if (contents.file().size() >> 32 > 0) {
    unwrapOffsets(pages, frames, slices, stack.pages);
    for (std::size_t i = 0; i < pages.size(); ++i) {
      PageRef& page = stack.pages[i];
      if (page.file && !Page(contents.directory(pages[i]), true, page.shift).whole()) page = {};
    }
  }
  Dataset dataset{.format = "Zeiss LSM",
                  .metadata = concat("Scan type: ", record.get<std::uint16_t>(LsmField::ScanType), "\n",
                                     contents.description())};
  addSeries(dataset, contents.file().path(), std::move(stack), opening);
  return dataset;
}

}  // namespace lamina::io::tiff
