#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/job.h"
#include "core/stack_info.h"
#include "io/tiff/page.h"

namespace lamina::io::tiff {

/// What it takes to come back to the pages of a file.
struct TiffFile {
  FileStamp stamp{};
  /// Null for the other files of a set, which may be too many to keep open.
  std::shared_ptr<const File> open{};
  Header header{};
  bool lsm = false;

  std::shared_ptr<const File> reopen() const { return open ? open : std::make_shared<const File>(stamp); }
};

/// Where a page is. One with no file is missing.
struct PageRef {
  std::shared_ptr<const TiffFile> file{};
  Index directory = 0;
  /// As in Page's constructor.
  Index shift = 0;
};

struct PageRecord {
  Index directory = 0;
  Index first_offset = 0;
  /// All zeros if the page makes no sense.
  PageFormat format{};
  /// A thumbnail, a level of a pyramid or a transparency mask.
  bool auxiliary = false;
  bool whole = false;
};

/// The page as a stack of one slice, with its colours and without calibration.
StackInfo readPageInfo(const Directory& tags, bool lsm);
/// The colours of the ColorMap tag, or none.
std::vector<Rgb> readPalette(const Directory& directory);

/// The list of a file's pages.
class Contents {
 public:
  /// Walks the directories, in a time that is linear in the size of the file. Throws Error unless at least
  /// one page is whole. The pages keep the file open if `keep_open` is set.
  Contents(std::shared_ptr<const File> file, const Header& header, bool keep_open, const Job& job);

  const File& file() const { return *file_; }
  const std::vector<PageRecord>& pages() const { return pages_; }
  const Directory& first() const { return first_; }
  /// That of the first page, if the file is kept open.
  const std::string& description() const { return description_; }
  /// What is wrong with the file, as Opening::reportDamage wants it. Empty if nothing is.
  const std::string& flaw() const { return flaw_; }
  /// Whether more pages were meant to follow.
  bool brokenOff() const { return broken_off_; }

  Directory directory(const PageRecord& page) const { return {*file_, tiff_->header, page.directory}; }
  /// A missing page unless it is whole and has `format`.
  PageRef refer(const PageRecord& page, const PageFormat& format) const;
  /// The pages that are not auxiliary, or all if none is.
  std::vector<PageRecord> mainPages() const;
  /// Those of `pages` that fit the first of them; the others are missing.
  std::vector<PageRef> refer(std::span<const PageRecord> pages) const;
  /// For a stack whose planes follow the pixels of `page` without directories of their own: as many of the
  /// `count` as the file holds. Empty if `page` cannot begin such a stack.
  std::vector<PageRef> following(const PageRecord& page, Index count) const;

  StackInfo infoOf(const PageRecord& page) const { return readPageInfo(directory(page), tiff_->lsm); }

 private:
  void walk(const Job& job);
  void record(Directory directory);
  bool levelsAreWhole(const Directory& directory);
  void spend(Index work);
  void noteFlaw(std::string flaw);

  std::shared_ptr<const File> file_;
  Directory first_;
  std::shared_ptr<const TiffFile> tiff_;
  std::string description_;
  std::vector<PageRecord> pages_;
  std::string flaw_;
  bool broken_off_ = false;
  Index work_ = 0;
};

}  // namespace lamina::io::tiff
