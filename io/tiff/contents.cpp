#include "io/tiff/contents.h"

#include <unordered_set>

#include "io/colours.h"
#include "io/limits.h"

namespace lamina::io::tiff {

Contents::Contents(std::shared_ptr<const File> file, const Header& header, bool keep_open, const Job& job)
    : file_(std::move(file)),
      first_(*file_, header, header.first_directory),
      tiff_(std::make_shared<const TiffFile>(
          TiffFile{file_->stamp(), keep_open ? file_ : nullptr, header, first_.has(Tag::ZeissLsm)})) {
  if (keep_open) description_ = first_.text(Tag::Description);
  // A first page of a kind that is not read is refused by name, not as damage.
  if (!first_.cut()) readLayout(first_, tiff_->lsm);
  walk(job);
  const Index whole = std::ranges::count(pages_, true, &PageRecord::whole);
  if (whole == 0) {
    throw file_->error(
        "is truncated or damaged: not one of its pages is whole. Copy it again from the original.");
  }
  if (broken_off_) flaw_ += concat(", after ", whole, whole == 1 ? " whole page" : " whole pages");
}

void Contents::walk(const Job& job) {
  std::unordered_set<Index> seen;
  for (Index offset = first_.offset(); offset != 0;) {
    if (pages_.size() % 4096 == 4095) {
      job.report("Listing pages",
                 static_cast<double>(std::min(offset, file_->size())) / static_cast<double>(file_->size()));
    }
    if (std::ssize(pages_) == kMaxPlanes)
      throw file_->error("has more pages than the limit of ", kMaxPlanes, ". Split it.");
    std::optional<Directory> directory;
    try {
      directory.emplace(*file_, tiff_->header, offset);
    } catch (const Error&) {
      file_->checkUnchanged();
    }
    if (!directory || !seen.insert(offset).second) {
      flaw_ = directory ? "is damaged: its list of pages runs in a loop"
                        : "is truncated or damaged: its list of pages breaks off";
      broken_off_ = true;
      return;
    }
    offset = directory->next();
    spend(directory->entryCount() + directory->count(Tag::StripOffsets) + directory->count(Tag::TileOffsets) +
          directory->count(Tag::BitsPerSample));
    record(std::move(*directory));
  }
}

void Contents::record(Directory directory) {
  constexpr Index kReducedOrMask = 0b101;
  PageRecord& entry = pages_.emplace_back();
  entry.directory = directory.offset();
  entry.auxiliary = (directory.integer(Tag::SubfileType, 0) & kReducedOrMask) != 0;
  if (directory.cut() || !levelsAreWhole(directory)) {
    noteFlaw(concat("is truncated or damaged: some of what describes page ", pages_.size(), " is missing"));
  }
  try {
    const Page page(std::move(directory), tiff_->lsm);
    const PageFormat& format = page.layout();
    entry.format = format;
    entry.first_offset = page.firstOffset();
    entry.whole = page.whole();
    if (!entry.whole) noteFlaw(concat("is truncated or damaged: page ", pages_.size(), " is not whole"));
  } catch (const Error&) {
    if (!entry.auxiliary)
      noteFlaw(
          concat("has a page that is damaged or of a kind that Lamina does not read: page ", pages_.size()));
  }
}

/// A file that ends among the smaller levels of a pyramid is truncated too.
bool Contents::levelsAreWhole(const Directory& directory) {
  const Index count = directory.count(Tag::SubDirectories);
  if (count == 0) return true;
  try {
    Directory last(*file_, tiff_->header, directory.integers(Tag::SubDirectories, {count - 1, count})[0]);
    spend(last.entryCount() + last.count(Tag::StripOffsets) + last.count(Tag::TileOffsets));
    return Page(std::move(last), false).whole();
  } catch (const Error&) {
    return false;
  }
}

/// Each tag and each chunk takes bytes of the file, unless pages overlap to make much out of little.
void Contents::spend(Index work) {
  work_ += work;
  if (work_ > 2 * file_->size()) throw file_->damaged("its pages claim more than it can hold");
}

void Contents::noteFlaw(std::string flaw) {
  if (flaw_.empty()) flaw_ = std::move(flaw);
}

PageRef Contents::refer(const PageRecord& page, const PageFormat& format) const {
  return page.whole && page.format == format ? PageRef{tiff_, page.directory} : PageRef{};
}

std::vector<PageRef> Contents::refer(std::span<const PageRecord> pages) const {
  std::vector<PageRef> references;
  references.reserve(pages.size());
  for (const PageRecord& page : pages) references.push_back(refer(page, pages[0].format));
  return references;
}

std::vector<PageRecord> Contents::mainPages() const {
  std::vector<PageRecord> main = pages_;
  std::erase_if(main, [](const PageRecord& page) { return page.auxiliary; });
  return main.empty() ? pages_ : main;
}

std::vector<PageRef> Contents::following(const PageRecord& page, Index count) const {
  const std::optional<Range> run = page.whole ? Page(directory(page), false).run() : std::nullopt;
  if (!run) return {};
  std::vector<PageRef> references;
  for (Index i = 0; i < std::min({count, (file_->size() - run->begin) / run->size(), kMaxPlanes}); ++i) {
    references.push_back({tiff_, page.directory, i * run->size()});
  }
  return references;
}

StackInfo readPageInfo(const Directory& tags, bool lsm) {
  const Layout layout = readLayout(tags, lsm);
  StackInfo info{.shape = {1, layout.samples, 1, layout.height, layout.width}, .type = layout.type};
  const bool rgb = layout.photometric == Photometric::Rgb ||
                   (layout.photometric == Photometric::YCbCr &&
                    (layout.rendered || (layout.compression == Compression::Jpeg && !layout.planar)));
  if (rgb && layout.samples >= 3) {
    info.channels = rgbChannels(layout.samples);
  } else if (layout.logarithmic() && layout.samples == 3) {
    info.channels = {{"CIE X"}, {"CIE Y"}, {"CIE Z"}};
  } else if (layout.photometric == Photometric::MinIsWhite) {
    info.channels = {{.colours = invertedGreys()}};
  } else if (layout.photometric == Photometric::Palette) {
    const std::vector<Rgb> palette = readPalette(tags);
    info.channels = {paletteChannel(palette)};
    // Microscopes give 16-bit pages 256 colours, to be spread over the display range.
    if (layout.bits > 8 && palette.size() <= 256) info.channels[0].display_range.reset();
  }
  return info;
}

std::vector<Rgb> readPalette(const Directory& directory) {
  const Index count = directory.count(Tag::ColourMap) / 3;
  if (count == 0 || count > 65536) return {};
  const std::vector<Index> levels = directory.integers(Tag::ColourMap);
  // The levels should have 16 bits, but some writers give 8.
  const int shift = *std::ranges::max_element(levels) > 255 ? 8 : 0;
  const auto level = [&](Index i) { return static_cast<std::uint8_t>(levels[i] >> shift); };
  std::vector<Rgb> palette(count);
  for (Index i = 0; i < count; ++i) palette[i] = {level(i), level(count + i), level(2 * count + i)};
  return palette;
}

}  // namespace lamina::io::tiff
