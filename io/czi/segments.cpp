#include "io/czi/segments.h"

#include "io/limits.h"
#include "io/plane_order.h"

namespace lamina::io::czi {
namespace {

constexpr std::string_view kSubblockId = "ZISRAWSUBBLOCK";
constexpr std::string_view kMetadataId = "ZISRAWMETADATA";
constexpr Index kSegmentHeaderBytes = 32;
/// The fixed part of subblock, metadata and attachment segments.
constexpr Index kFixedBytes = 256;
constexpr Index kEntryBytes = 32;
constexpr Index kDimensionBytes = 20;
constexpr Index kMaxDimensions = 40;

std::int32_t int32At(std::string_view bytes, Index at) {
  return loadNumber<std::int32_t>(&bytes[at], std::endian::little);
}

Index int64At(std::string_view bytes, Index at) {
  return loadNumber<Index>(&bytes[at], std::endian::little);
}

struct Segment {
  std::string id{};
  Index data = 0;
  Index used_bytes = 0;
  Index next = 0;
  bool whole = false;
};

std::optional<Segment> segmentAt(const File& file, Index position) {
  if (!file.holds(position, kSegmentHeaderBytes)) return std::nullopt;
  const std::string header = file.readBlock(position, kSegmentHeaderBytes);
  const Index allocated = int64At(header, 16);
  const Index used = int64At(header, 24) == 0 ? allocated : int64At(header, 24);
  if (!(header.starts_with("ZISRAW") || header.starts_with("DELETED")) || allocated < 0 || used < 0) {
    return std::nullopt;
  }
  const Index data = position + kSegmentHeaderBytes;
  return Segment{header.substr(0, std::min<std::size_t>(header.find('\0'), 16)), data, used,
                 checkedSum({data, allocated}), file.holds(data, used)};
}

std::optional<Segment> wholeSegmentAt(const File& file, Index position, std::string_view id,
                                      Index least_bytes) {
  std::optional<Segment> segment = segmentAt(file, position);
  if (segment && !(segment->id == id && segment->whole && segment->used_bytes >= least_bytes))
    segment.reset();
  return segment;
}

/// Dimensions are listed in the order in which the pixels are stored, the fastest first.
void addDimension(std::string_view bytes, Subblock& subblock) {
  const char letter = bytes[0];
  const std::int32_t start = int32At(bytes, 4);
  const Index shown = int32At(bytes, 8);
  const Index stored = int32At(bytes, 16) == 0 ? shown : int32At(bytes, 16);
  if (letter == 'M') {
    subblock.tile = start;
  } else if (const std::size_t which = kSeriesDimensions.find(letter); which != std::string_view::npos) {
    subblock.series[which] = start;
    subblock.spans_series |= stored > 1;
  } else if (std::string_view("TCZYX").find(letter) != std::string_view::npos) {
    const bool in_plane = letter == 'Y' || letter == 'X';
    const Index length = in_plane ? stored : std::max<Index>(stored, 1);
    lengthOf(subblock.start, letter) = start;
    lengthOf(subblock.size, letter) = length;
    lengthOf(subblock.steps, letter) = subblock.pixels;
    subblock.pixels = length > 0 ? checkedProduct({subblock.pixels, length}) : kTooLarge;
    subblock.rescaled |= in_plane && stored != shown;
  }
}

/// Removes a directory entry from the front of `bytes`, if there is one.
std::optional<Subblock> takeEntry(std::string_view& bytes) {
  if (std::ssize(bytes) < kEntryBytes || !bytes.starts_with("DV")) return std::nullopt;
  const Index dimensions = int32At(bytes, 28);
  const Index end = kEntryBytes + dimensions * kDimensionBytes;
  if (dimensions < 2 || dimensions > kMaxDimensions || end > std::ssize(bytes)) return std::nullopt;
  Subblock subblock{.position = int64At(bytes, 6),
                    .part = int32At(bytes, 14),
                    .pixel_type = int32At(bytes, 2),
                    .compression = static_cast<Compression>(int32At(bytes, 18))};
  for (Index at = kEntryBytes; at < end; at += kDimensionBytes) addDimension(bytes.substr(at), subblock);
  bytes.remove_prefix(end);
  return subblock;
}

struct SubblockHeader {
  Subblock entry{};
  Range pixels{};
};

/// Nothing unless a subblock begins at `position`, and the file holds its pixels.
std::optional<SubblockHeader> subblockAt(const File& file, Index position) {
  constexpr Index kEntryAt = kSegmentHeaderBytes + 16;
  constexpr Index kLongest = kEntryAt + kEntryBytes + kMaxDimensions * kDimensionBytes;
  if (!file.holds(position, kSegmentHeaderBytes + kFixedBytes)) return std::nullopt;
  const std::string header = file.readBlock(position, std::min(kLongest, file.size() - position));
  std::string_view rest = std::string_view(header).substr(kEntryAt);
  std::optional<Subblock> entry = takeEntry(rest);
  if (!header.starts_with(kSubblockId) || !entry) return std::nullopt;
  entry->position = position;

  const Index header_bytes =
      std::max(kSegmentHeaderBytes + kFixedBytes, std::ssize(header) - std::ssize(rest));
  const Index begin = checkedSum({position, header_bytes, int32At(header, kSegmentHeaderBytes)});
  const Index bytes = int64At(header, kSegmentHeaderBytes + 8);
  if (!file.holds(begin, bytes)) return std::nullopt;
  return SubblockHeader{*entry, {begin, begin + bytes}};
}

std::optional<std::vector<Subblock>> readDirectory(const File& file, Index position) {
  constexpr Index kFirstEntry = 128;
  const std::optional<Segment> segment = wholeSegmentAt(file, position, "ZISRAWDIRECTORY", 0);
  if (!segment) return std::nullopt;
  const std::string block =
      file.readBlock(segment->data, std::min(segment->next, file.size()) - segment->data);
  if (std::ssize(block) < kFirstEntry) return std::nullopt;
  std::string_view rest = std::string_view(block).substr(kFirstEntry);
  std::vector<Subblock> subblocks;
  for (Index left = int32At(block, 0); left > 0; --left) {
    const std::optional<Subblock> entry = takeEntry(rest);
    if (!entry || entry->position < 0) return std::nullopt;
    subblocks.push_back(*entry);
  }
  if (subblocks.empty()) return std::nullopt;
  std::ranges::sort(subblocks, {}, &Subblock::position);
  return subblocks;
}

/// Calls `visit` with each segment from `position` on. Returns whether the last one is whole.
template <class Visit>
bool walkSegments(const File& file, Index position, const Job& job, Visit visit) {
  while (const std::optional<Segment> segment = segmentAt(file, position)) {
    job.throwIfStopped();
    visit(position, *segment);
    if (!segment->whole) return false;
    position = segment->next;
  }
  return position >= file.size() || file.holds(position, kSegmentHeaderBytes);
}

/// Only the last subblock that begins in the file can be cut, so no other's header is read.
void measureRoom(const File& file, std::vector<Subblock>& subblocks) {
  Index end = file.size();
  for (auto subblock = subblocks.rbegin(); subblock != subblocks.rend(); ++subblock) {
    if (subblock->position >= file.size()) continue;
    if (end < file.size() && end - subblock->position < kSegmentHeaderBytes + kFixedBytes) {
      throw file.damaged("its directory lists subblocks that lie on top of each other");
    }
    if (end < file.size() || subblockAt(file, subblock->position))
      subblock->room_bytes = end - subblock->position;
    end = subblock->position;
  }
}

std::string readXmlSegment(const File& file, Index position) {
  const std::optional<Segment> segment = wholeSegmentAt(file, position, kMetadataId, kFixedBytes);
  if (!segment) return {};
  return file.readBlock(segment->data + kFixedBytes,
                        file.readNumber<std::int32_t>(segment->data, std::endian::little));
}

/// The attachment holds its size, a count, and that many times in seconds.
std::optional<double> readStampInterval(const File& file, Index position) {
  const std::optional<Segment> segment = wholeSegmentAt(file, position, "ZISRAWATTACH", kFixedBytes + 8);
  if (!segment) return std::nullopt;
  const Index first = segment->data + kFixedBytes + 8;
  const Index count = file.readNumber<std::int32_t>(first - 4, std::endian::little);
  if (count < 2 || first + 8 * count > segment->data + segment->used_bytes) return std::nullopt;
  const auto stamp = [&](Index i) { return file.readNumber<double>(first + 8 * i, std::endian::little); };
  return (stamp(count - 1) - stamp(0)) / static_cast<double>(count - 1);
}

std::optional<double> findStampInterval(const File& file, Index directory_position) {
  constexpr Index kAttachmentEntryBytes = 128;
  const std::optional<Segment> segment =
      wholeSegmentAt(file, directory_position, "ZISRAWATTDIR", kFixedBytes);
  if (!segment) return std::nullopt;
  const std::string block = file.readBlock(segment->data, segment->used_bytes);
  for (Index at = kFixedBytes; at + kAttachmentEntryBytes <= std::ssize(block); at += kAttachmentEntryBytes) {
    if (block.compare(at + 40, 6, "CZTIMS") == 0) return readStampInterval(file, int64At(block, at + 12));
  }
  return std::nullopt;
}

}  // namespace

Contents readContents(const File& file, const Job& job) {
  const std::string header = file.readBlock(kSegmentHeaderBytes, 80);
  const Index directory_position = int64At(header, 52);
  Index metadata_position = int64At(header, 60);
  const Index attachments_position = int64At(header, 72);

  Contents contents{.part = int32At(header, 48)};
  if (std::optional<std::vector<Subblock>> listed = readDirectory(file, directory_position)) {
    contents.subblocks = std::move(*listed);
    const Index last = std::max(
        {directory_position, metadata_position, attachments_position, contents.subblocks.back().position});
    contents.cut = last >= file.size() || !walkSegments(file, last, job, [](Index, const Segment&) {});
  } else {
    contents.directory_lost = true;
    walkSegments(file, 0, job, [&](Index position, const Segment& segment) {
      if (segment.id == kMetadataId && segment.whole) metadata_position = position;
      if (segment.id != kSubblockId) return;
      if (const auto found = subblockAt(file, position)) contents.subblocks.push_back(found->entry);
    });
  }
  if (std::ranges::any_of(contents.subblocks,
                          [&](const Subblock& one) { return one.part != contents.part; })) {
    throw file.error(
        "is a CZI document that is split over several files, which Lamina does not read. Save it as ",
        "one file in ZEN, or convert it to OME-TIFF with bfconvert.");
  }
  measureRoom(file, contents.subblocks);
  contents.xml = readXmlSegment(file, metadata_position);
  contents.cut |= metadata_position != 0 && !wholeSegmentAt(file, metadata_position, kMetadataId, 0);
  contents.stamp_interval_s = findStampInterval(file, attachments_position);
  return contents;
}

Range locatePixels(const File& file, const Subblock& subblock) {
  const std::optional<SubblockHeader> header = subblockAt(file, subblock.position);
  if (!header || header->entry.size != subblock.size || header->entry.pixel_type != subblock.pixel_type ||
      header->entry.compression != subblock.compression) {
    throw file.damaged("the subblock at byte ", subblock.position, " is not what its directory says");
  }
  return header->pixels;
}

}  // namespace lamina::io::czi
