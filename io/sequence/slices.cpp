#include "io/sequence/slices.h"

#include <deque>

#include "core/thread_pool.h"
#include "io/atomic_file.h"
#include "io/file_error.h"
#include "io/plane_order.h"
#include "io/planes.h"

namespace lamina::io::sequence {
namespace {

/// How much waits in memory to be encoded, unless one plane is more.
constexpr Index kWaitingBytes = Index{1} << 26;

/// A name as the parts around its number.
struct NamePattern {
  std::string before{};
  std::size_t digits = 0;
  std::string after{};
  std::string suffix{};
};

std::optional<NamePattern> parsePattern(const std::filesystem::path& path) {
  const std::string name = toUtf8(path.filename());
  for (std::size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
    const std::size_t end = name.find_first_not_of("0123456789", at + 1);
    // "%20d" is more likely a space from a web address than a width.
    if (end == std::string::npos || name[end] != 'd' || end > at + 4 || (end > at + 2 && name[at + 1] != '0'))
      continue;
    const std::size_t suffix = std::min({lowerCase(name).find(".ome.", end), name.rfind('.'), name.size()});
    return NamePattern{name.substr(0, at),
                       static_cast<std::size_t>(parseInteger(name.substr(at + 1, end - at - 1)).value_or(0)),
                       name.substr(end + 1, suffix - end - 1), name.substr(suffix)};
  }
  return std::nullopt;
}

std::string sliceName(const NamePattern& pattern, const Shape& shape, PlanePosition position) {
  std::string number = concat(position.z);
  number.insert(0, pattern.digits - std::min(pattern.digits, number.size()), '0');
  return concat(pattern.before, number, pattern.after, shape.c > 1 ? concat("_c", position.c) : "",
                shape.t > 1 ? concat("_t", position.t) : "", pattern.suffix);
}

/// Makes a folder if there is none, and removes it again if it is left empty.
class SliceFolder {
 public:
  explicit SliceFolder(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code ignored;
    made_ = !path_.empty() && create_directory(path_, ignored);
  }
  SliceFolder(const SliceFolder&) = delete;
  SliceFolder& operator=(const SliceFolder&) = delete;
  ~SliceFolder() {
    std::error_code ignored;
    if (made_) remove(path_, ignored);
  }

 private:
  std::filesystem::path path_;
  bool made_ = false;
};

/// Encodes planes on all cores, a few at a time.
class SliceWriter {
 public:
  SliceWriter(const StackInfo& info, const SaveOptions& options, FileWriter write)
      : info_(info),
        options_(options),
        write_(write),
        waiting_(std::clamp<Index>(kWaitingBytes / info.planeBytes(), 1, pool_.size())) {}

  void add(const std::filesystem::path& path, Index c, const PlaneView& plane) {
    Waiting& slice = waiting_[count_++];
    slice.file = &files_.emplace_back(path, options_.overwrite);
    slice.c = c;
    slice.plane = slice.buffer.takePlane(plane.height, plane.width, plane.type);
    copyPlane(plane, slice.plane);
    if (count_ == std::ssize(waiting_)) flush();
  }

  void commit() {
    flush();
    for (AtomicFile& file : files_) file.commit();
  }

 private:
  struct Waiting {
    AtomicFile* file = nullptr;
    Index c = 0;
    Buffer buffer{};
    PlaneView plane{};
  };

  void flush() {
    pool_.forEach(count_, [&](Index i) {
      const Waiting& slice = waiting_[i];
      const StackInfo one{.shape = {.y = info_.shape.y, .x = info_.shape.x},
                          .type = info_.type,
                          .kind = info_.kind,
                          .calibration = info_.calibration,
                          .channels = {info_.channel(slice.c)}};
      write_(
          *slice.file, one, [&](Index, Index, const PlaneVisitor& visit) { visit(0, slice.plane); },
          options_);
      slice.file->close();
    });
    count_ = 0;
  }

  const StackInfo& info_;
  const SaveOptions& options_;
  FileWriter write_;
  ThreadPool pool_;
  std::deque<AtomicFile> files_;
  std::vector<Waiting> waiting_;
  Index count_ = 0;
};

}  // namespace

bool numbersSlices(const std::filesystem::path& path) {
  return parsePattern(path).has_value();
}

std::filesystem::path numberedPath(const std::filesystem::path& path, Index number) {
  const std::optional<NamePattern> pattern = parsePattern(path);
  return pattern ? path.parent_path() / pathFromUtf8(sliceName(*pattern, {}, {0, 0, number})) : path;
}

void saveFileOrSlices(const std::filesystem::path& path, const StackInfo& info, const VolumeFeed& feed,
                      const SaveOptions& options, FileWriter write) {
  const std::optional<NamePattern> found = parsePattern(path);
  if (!found) {
    AtomicFile file(path, options.overwrite);
    write(file, info, feed, options);
    file.commit();
    return;
  }
  const NamePattern& pattern = *found;
  const auto pathOf = [&](PlanePosition position) {
    return path.parent_path() / pathFromUtf8(sliceName(pattern, info.shape, position));
  };
  const SliceFolder folder(path.parent_path());
  for (Index plane = 0; plane < info.shape.planes(); ++plane) {
    checkWritable(pathOf(planePosition("TCZ", info.shape, plane)), options.overwrite);
  }
  SliceWriter writer(info, options, write);
  for (Index t = 0; t < info.shape.t; ++t) {
    for (Index c = 0; c < info.shape.c; ++c) {
      feed(t, c, [&](Index z, const PlaneView& plane) { writer.add(pathOf({t, c, z}), c, plane); });
    }
  }
  writer.commit();
}

}  // namespace lamina::io::sequence
