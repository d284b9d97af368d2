#include "io/arrays/array_axes.h"
#include "io/arrays/array_notes.h"
#include "io/levels.h"
#include "io/limits.h"
#include "io/opening.h"
#include "io/units.h"
#include "io/zarr/array_source.h"
#include "io/zarr/zarr.h"

namespace lamina::io {
namespace zarr {
namespace {

/// In the order of their numbers, if they have any. Links are left out, since they may lead in a circle.
std::vector<std::string> childrenOf(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure)) {
    std::error_code ignored;
    if (!entry->is_symlink(ignored) && isNode(entry->path()))
      names.push_back(toUtf8(entry->path().filename()));
  }
  if (failure) throw fileError(folder, "cannot be listed (", failure.message(), "). Check its permissions.");
  std::ranges::sort(names, {}, [](const std::string& name) { return std::pair(parseInteger(name), name); });
  return names;
}

/// Whether the folder of an array has anything but its description.
bool hasChunks(const std::filesystem::path& folder) {
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end;
       entry.increment(failure)) {
    const std::string name = toUtf8(entry->path().filename());
    if (!name.starts_with('.') && name != "zarr.json") return true;
  }
  return static_cast<bool>(failure);
}

/// Finds the series in a tree of groups: one image with its labels, a plate, or arrays without OME metadata.
class SeriesFinder {
 public:
  SeriesFinder(std::filesystem::path root, Opening& opening) : root_(std::move(root)), opening_(opening) {}

  Dataset open() {
    visit("", 0);
    if (dataset_.series.empty()) {
      throw fileError(root_, "is a Zarr folder with no image in it. Check that it was copied in full.");
    }
    ChunkedSource::verify(sources_, opening_);
    return std::move(dataset_);
  }

 private:
  void visit(const std::string& name, int depth) {
    constexpr int kDeepest = 16;
    const std::filesystem::path folder = root_ / pathFromUtf8(name);
    const Node node = readNode(folder, opening_);
    if (depth == 0) dataset_.metadata = node.text;
    if (node.array) return visitArray(name, *node.array);
    for (const Image& image : node.images) {
      const std::filesystem::path level = folder / pathFromUtf8(image.path);
      const Node finest = readNode(level, opening_);
      if (!finest.array) throw fileError(level, "is missing, or is no array. Copy the whole folder again.");
      if (sources_.empty()) dataset_.metadata += finest.text;
      dataset_.format = "OME-Zarr";
      add(name, *finest.array, image);
      std::shared_ptr<const Source>& source = dataset_.series.back().source;
      source = withLevels(level, source, levelsOfImage(folder, image, source->info().shape));
    }
    if (depth == kDeepest) throw fileError(folder, "lies too deep among Zarr groups. Open it by itself.");
    for (const std::string& child : childrenOf(folder)) {
      if (node.images.empty() || child == "labels")
        visit(concat(name, name.empty() ? "" : "/", child), depth + 1);
    }
  }

  /// The image itself does not depend on its levels, so they end at one that is missing, blank or unreadable.
  std::vector<std::shared_ptr<const Source>> levelsOfImage(const std::filesystem::path& group,
                                                           const Image& image, const Shape& finest) {
    std::vector<std::shared_ptr<const Source>> levels;
    if (finest.volume(0, 0).voxels() < kLeastVoxelsWithLevels) return levels;
    try {
      for (const std::string& path : image.coarser_paths) {
        const std::filesystem::path folder = group / pathFromUtf8(path);
        const std::optional<Array> array = readNode(folder, opening_).array;
        if (!array || !array->unsupported.empty() || !hasChunks(folder)) break;
        const ArrayAxes axes(folder, array->lengths, image.letters.empty() ? array->letters : image.letters);
        levels.push_back(arraySource(*array, axes, {axes.shapeOf(array->lengths), array->code.type}));
      }
    } catch (const Error& error) {
      opening_.warn(concat(error.what(), " The image is shown without that level of its pyramid."));
    }
    return levels;
  }

  /// A group may also hold lists and tables.
  void visitArray(const std::string& name, const Array& array) {
    if (!name.empty() && array.lengths.size() < 2) return;
    if (name.empty() || array.unsupported.empty()) return add(name, array, {});
    opening_.warn(
        aboutFile(root_, "the array '", name, "' is left out, since it uses ", array.unsupported, "."));
  }

  void add(const std::string& name, const Array& array, const Image& image) {
    const std::filesystem::path folder = array.stamp.path.parent_path();
    if (!array.unsupported.empty()) {
      throw fileError(folder, "uses ", array.unsupported,
                      ", which Lamina does not read. Save it as plain numbers ", "with blosc, zstd or gzip.");
    }
    if (!image.letters.empty() && image.letters.size() != array.lengths.size()) {
      throw damagedError(folder, "it has ", array.lengths.size(), " dimensions, but its image names ",
                         image.letters.size(), " axes");
    }
    const ArrayAxes axes(folder, array.lengths, image.letters.empty() ? array.letters : image.letters);
    StackInfo info{.shape = axes.shapeOf(array.lengths), .type = array.code.type, .channels = image.channels};
    checkLimits(folder, info.shape, info.type);
    if (image.labels && !isFloat(info.type)) info.kind = StackKind::Labels;
    for (std::size_t i = image.scale.size(); i-- > 0;) {
      calibrateAxis(info.calibration, axes.letters()[i], image.scale[i], image.units[i]);
    }
    applyArrayNotes(image.notes, info, dataset_.recipe);
    if (!hasChunks(folder)) {
      opening_.warn(aboutFile(folder, "has no chunks, and so is blank. Check that it was copied in full."));
    }
    sources_.push_back(arraySource(array, axes, std::move(info)));
    dataset_.series.push_back({name, sources_.back()});
  }

  std::filesystem::path root_;
  Opening& opening_;
  Dataset dataset_{.format = "Zarr"};
  std::vector<std::shared_ptr<ChunkedSource>> sources_;
};

}  // namespace
}  // namespace zarr

std::optional<Dataset> openZarr(const std::vector<std::filesystem::path>& paths, Opening& opening) {
  if (paths.size() != 1 || !zarr::isNode(paths.front())) return std::nullopt;
  return zarr::SeriesFinder(paths.front(), opening).open();
}

std::optional<Dataset> openZarrByFile(const std::shared_ptr<const File>& file, Opening& opening) {
  if (std::ranges::count(zarr::kNodeFiles, toUtf8(file->path().filename())) == 0) return std::nullopt;
  return openZarr({file->path().parent_path()}, opening);
}

}  // namespace lamina::io
