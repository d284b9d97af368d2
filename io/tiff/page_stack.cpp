#include "io/tiff/page_stack.h"

#include <map>
#include <utility>

#include "io/levels.h"
#include "io/limits.h"
#include "io/notes.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/stored_source.h"

namespace lamina::io::tiff {
namespace {

using SharedPages = std::shared_ptr<const std::vector<PageRef>>;

/// The page at `place`, or from 1 on the level of its pyramid that is among its sub-directories.
Page pageAtLevel(const File& file, const PageRef& place, Index level) {
  const TiffFile& tiff = *place.file;
  Directory directory(file, tiff.header, place.directory);
  if (level == 0) return {std::move(directory), tiff.lsm, place.shift};
  return {Directory(file, tiff.header, directory.integers(Tag::SubDirectories, {level - 1, level})[0]),
          false};
}

class PageSource final : public StoredSource {
 public:
  PageSource(const std::filesystem::path& path, StackInfo info, std::string order, PageFormat format,
             SharedPages pages, Index level = 0)
      : StoredSource(path, std::move(info), std::move(order)),
        format_(format),
        pages_(std::move(pages)),
        level_(level) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    Shape counts = info().shape;
    counts.c /= format_.samples;
    const PageRef& place =
        (*pages_)[planeIndex(order(), counts, {slice.t, slice.c / format_.samples, slice.z.begin})];
    if (!place.file) {
      clearPlane(into);
      return;
    }
    const std::shared_ptr<const File> file = place.file->reopen();
    file->checkUnchanged();
    const Page page = pageAtLevel(*file, place, level_);
    if (page.layout() != format_) throw changedError(file->path());
    page.read(slice.c % format_.samples, slice.y, slice.x, into);
  }

  PageFormat format_;
  SharedPages pages_;
  Index level_;
};

/// The levels that the first and the last page have alike. The stack itself does not depend on them, so they
/// end at one that cannot be read.
std::vector<std::shared_ptr<const Source>> levelsOfPages(const std::filesystem::path& path,
                                                         const PageSource& finest, Index samples,
                                                         const SharedPages& pages) {
  constexpr Index kMostLevels = 32;
  std::vector<std::shared_ptr<const Source>> levels;
  const PageRef& first = pages->front();
  const PageRef& last = pages->back();
  if (!first.file || last.shift != 0) return levels;
  try {
    const std::shared_ptr<const File> first_file = first.file->reopen();
    const Index count =
        Directory(*first_file, first.file->header, first.directory).count(Tag::SubDirectories);
    for (Index level = 1; level <= std::min(count, kMostLevels); ++level) {
      const Page page = pageAtLevel(*first_file, first, level);
      const PageFormat& format = page.layout();
      const std::shared_ptr<const File> last_file = last.file->reopen();
      if (format.samples != samples || !page.whole() ||
          pageAtLevel(*last_file, last, level).layout() != format)
        break;
      StackInfo info{finest.info().shape, format.type};
      info.shape.y = format.height;
      info.shape.x = format.width;
      levels.push_back(std::make_shared<PageSource>(path, info, finest.order(), format, pages, level));
    }
  } catch (const Error&) {
    return levels;
  }
  return levels;
}

/// Drops the missing pages at the end, and reports those before it, which stay as black planes.
void reportHoles(const std::filesystem::path& path, std::vector<PageRef>& pages, Index count,
                 Opening& opening) {
  while (!pages.empty() && !pages.back().file) pages.pop_back();
  std::vector<std::string> holes;
  for (Index i = 0; i < std::ssize(pages); ++i) {
    if (!pages[i].file) holes.push_back(concat(i + 1));
  }
  if (holes.empty()) return;
  opening.reportDamage(path,
                       concat("is incomplete: of ", count, " planes it lacks number ", listBriefly(holes)),
                       "What is missing is black");
}

void addOneSeries(Dataset& dataset, const std::filesystem::path& path, PageStack stack, Opening& opening) {
  StackInfo& info = stack.info;
  const PageFormat format{info.shape.y, info.shape.x, info.shape.c, info.type};
  Shape counts{1, 1, 1, format.height, format.width};
  std::string order;
  for (const Axis& axis : stack.axes) {
    order += axis.letter;
    lengthOf(counts, axis.letter) = axis.length;
  }
  if (order.find('Z') == std::string::npos) order.insert(order.begin(), 'Z');
  if (order.find('T') == std::string::npos) order.insert(order.begin(), 'T');
  if (order.find('C') == std::string::npos) order += 'C';
  checkLimits(path, counts, info.type);

  stack.pages.resize(std::min(std::ssize(stack.pages), counts.planes()));
  reportHoles(path, stack.pages, counts.planes(), opening);
  if (stack.pages.empty()) {
    opening.reportDamage(
        path,
        concat("is truncated or incomplete: one of its series has none of its ", counts.planes(), " planes"),
        "That series is left out");
    return;
  }
  info.shape = opening.keepWhole(path, counts, order, std::ssize(stack.pages));
  info.shape.c *= format.samples;
  checkLimits(path, info.shape, info.type);
  applyNotes(stack.notes, info, dataset.recipe);
  const auto pages = std::make_shared<const std::vector<PageRef>>(std::move(stack.pages));
  const auto finest = std::make_shared<PageSource>(path, std::move(info), order, format, pages);
  dataset.series.push_back(
      {std::move(stack.name), withLevels(path, finest, levelsOfPages(path, *finest, format.samples, pages))});
}

}  // namespace

Index pageCount(const std::vector<Axis>& axes) {
  Index count = 1;
  for (const Axis& axis : axes) count = checkedProduct({count, axis.length});
  return count;
}

void addSeries(Dataset& dataset, const std::filesystem::path& path, PageStack stack, Opening& opening) {
  const std::vector<Axis> axes = stack.axes;
  std::erase_if(stack.axes, [](const Axis& axis) { return axis.letter == 'P'; });
  const Index count = pageCount(axes);
  if (count < 1 || count == pageCount(stack.axes)) {
    addOneSeries(dataset, path, std::move(stack), opening);
    return;
  }
  checkLimits(path, {.z = count}, stack.info.type);

  const std::vector<PageRef> pages = std::exchange(stack.pages, {});
  std::map<Index, std::vector<PageRef>> positions;
  for (Index i = 0; i < std::min(std::ssize(pages), count); ++i) {
    Index position = 0;
    Index step = count;
    for (const Axis& axis : axes) {
      step /= axis.length;
      if (axis.letter == 'P') position = position * axis.length + i / step % axis.length;
    }
    positions[position].push_back(pages[i]);
  }
  if (const Index meant = count / pageCount(stack.axes); std::ssize(positions) < meant) {
    opening.reportDamage(
        path,
        concat("is truncated or incomplete: it has ", positions.size(), " of its ", meant, " positions"),
        "The others are left out");
  }
  for (auto& [position, own_pages] : positions) {
    PageStack part = stack;
    part.name = concat("Position ", position + 1);
    part.pages = std::move(own_pages);
    addOneSeries(dataset, path, std::move(part), opening);
  }
}

}  // namespace lamina::io::tiff
