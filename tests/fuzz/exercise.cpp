#include "tests/fuzz/exercise.h"

#include <fstream>
#include <iterator>

#include "io/dataset.h"
#include "io/levels.h"
#include "io/planes.h"
#include "regions/pixels.h"
#include "regions/region_json.h"
#include "regions/roi_file.h"

namespace lamina::testing {
namespace {

std::string exerciseRegions(const std::filesystem::path& path) {
  constexpr Shape kShape{2, 2, 3, 160, 210};
  const regions::Regions loaded = regions::loadRois(path, kShape);
  std::string found = regions::regionsToJson(loaded);
  for (const regions::Region& region : loaded) {
    if (region.isArea()) found += " " + std::to_string(regions::pixelsOf(region, kShape).size());
  }
  return found;
}

}  // namespace

std::string exercise(const std::filesystem::path& path, bool allow_partial) {
  const std::string content = is_directory(path) ? "" : contentOf(path);
  if (content.starts_with("Iout") || content.starts_with("PK")) return exerciseRegions(path);
  constexpr Index kMostPlanes = 64;
  constexpr Index kLongestSide = 128;
  std::string found;
  Index planes_read = 0;
  io::Buffer buffer;
  for (const io::Series& series : io::open({path}, {.allow_partial = allow_partial}).series) {
    const Shape& shape = series.source->info().shape;
    found += describe(shape);
    // From the end, where a file is most likely to fall short.
    const Range y{std::max<Index>(shape.y - kLongestSide, 0), shape.y};
    const Range x{std::max<Index>(shape.x - kLongestSide, 0), shape.x};
    const PlaneView plane = buffer.takePlane(y.size(), x.size(), series.source->info().type);
    for (Index i = shape.planes() - 1; i >= 0 && planes_read < kMostPlanes; --i, ++planes_read) {
      const Index volume = i / shape.z;
      series.source->read(Box{volume / shape.c, volume % shape.c, {}, y, x}.slice(i % shape.z), plane);
      found.append(plane.row<char>(0), io::bytesOf(plane).size());
    }
    for (const io::Level& level : io::levelsOf(*series.source)) {
      const PlaneView voxel = buffer.takePlane(1, 1, level.source->info().type);
      level.source->read({0, 0, {0, 1}, {0, 1}, {0, 1}}, voxel);
    }
  }
  return found;
}

std::string contentOf(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void replaceContent(const std::filesystem::path& path, std::string_view content) {
  // A file that is cut and written again is flushed to the disk, which a new one is not.
  remove(path);
  std::ofstream(path, std::ios::binary) << content;
}

}  // namespace lamina::testing
