#include "io/czi/mosaic.h"

#include <set>

#include "io/limits.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/stored_source.h"

namespace lamina::io::czi {
namespace {

// A stray coordinate would otherwise make a few tiles into an endless black stack.
constexpr Index kMaxPlanesPerTile = Index{1} << 10;
constexpr Index kMaxAreaPerTileArea = Index{1} << 16;

void measureBounds(Mosaic& mosaic) {
  for (const char axis : {'T', 'Z', 'Y', 'X'}) {
    Range bounds{kTooLarge, -kTooLarge};
    for (Subblock& subblock : mosaic.subblocks) {
      bounds.begin = std::min(bounds.begin, lengthOf(subblock.start, axis));
      bounds.end = std::max(bounds.end, lengthOf(subblock.start, axis) + lengthOf(subblock.size, axis));
    }
    lengthOf(mosaic.start, axis) = bounds.begin;
    lengthOf(mosaic.shape, axis) = bounds.size();
  }
  std::set<Index> channels;
  for (const Subblock& subblock : mosaic.subblocks) {
    for (Index c = 0; c < subblock.size.c && std::ssize(channels) <= kMaxChannels; ++c) {
      channels.insert(subblock.start.c + c);
    }
  }
  mosaic.channels.assign(channels.begin(), channels.end());
  mosaic.shape.c = std::ssize(channels);
}

void checkDensity(const File& file, const Mosaic& mosaic) {
  Index tiles = 0;
  Index pixels = 0;
  for (const Subblock& subblock : mosaic.subblocks) {
    tiles += subblock.size.planes();
    pixels = checkedSum({pixels, subblock.pixels});
  }
  if (mosaic.shape.planes() / kMaxPlanesPerTile > tiles ||
      mosaic.shape.voxels() / kMaxAreaPerTileArea > pixels) {
    throw file.damaged("its few subblocks are scattered over ", describe(mosaic.shape));
  }
}

/// The later in the file an axis first changes, the slower it is.
std::string storedOrder(const std::vector<Subblock>& subblocks) {
  const auto first_change = [&](char axis) {
    const auto index = [&](const Subblock& subblock) {
      return PlanePosition{subblock.start.t, subblock.start.c, subblock.start.z}[axis];
    };
    return std::ranges::find_if(subblocks,
                                [&](const Subblock& one) { return index(one) != index(subblocks[0]); });
  };
  std::string order = "TZC";
  std::ranges::stable_sort(order, std::greater(), first_change);
  return order;
}

void listTiles(Mosaic& mosaic) {
  for (Index i = 0; i < std::ssize(mosaic.subblocks); ++i) {
    const Subblock& subblock = mosaic.subblocks[i];
    const Index first_channel =
        std::ranges::lower_bound(mosaic.channels, subblock.start.c) - mosaic.channels.begin();
    for (Index plane = 0; plane < subblock.size.planes(); ++plane) {
      const auto [t, c, z] = planePosition("TCZ", subblock.size, plane);
      const PlanePosition position{subblock.start.t - mosaic.start.t + t, first_channel + c,
                                   subblock.start.z - mosaic.start.z + z};
      mosaic.tiles.push_back({planeIndex(mosaic.order, mosaic.shape, position), i});
    }
  }
  std::ranges::sort(mosaic.tiles, {}, [&](const Mosaic::Tile& tile) {
    return std::tuple(tile.plane, mosaic.subblocks[tile.subblock].tile, tile.subblock);
  });
}

/// The number of tiles in each plane that has any.
std::vector<Index> countTiles(const std::vector<Mosaic::Tile>& tiles) {
  std::vector<Index> counts;
  for (std::size_t i = 0; i < tiles.size(); ++i) {
    if (i == 0 || tiles[i].plane != tiles[i - 1].plane) counts.push_back(0);
    ++counts.back();
  }
  return counts;
}

class MosaicSource final : public StoredSource {
 public:
  MosaicSource(std::shared_ptr<PixelReader> reader, Mosaic mosaic, StackInfo info)
      : StoredSource(reader->file().path(), std::move(info), mosaic.order),
        reader_(std::move(reader)),
        mosaic_(std::move(mosaic)) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    reader_->file().checkUnchanged();
    const Index samples = mosaic_.format.samples;
    const Index colour = slice.c % samples;
    const Index sample = samples > 1 && colour < 3 ? 2 - colour : colour;
    const Shape corner{mosaic_.start.t + slice.t, mosaic_.channels[slice.c / samples],
                       mosaic_.start.z + slice.z.begin, mosaic_.start.y + slice.y.begin,
                       mosaic_.start.x + slice.x.begin};
    const Index plane = planeIndex(mosaic_.order, mosaic_.shape, {slice.t, slice.c / samples, slice.z.begin});

    bool blank = true;
    for (auto tile = std::ranges::lower_bound(mosaic_.tiles, plane, {}, &Mosaic::Tile::plane);
         tile != mosaic_.tiles.end() && tile->plane == plane; ++tile) {
      const Subblock& subblock = mosaic_.subblocks[tile->subblock];
      const Index top = subblock.start.y - corner.y;
      const Index left = subblock.start.x - corner.x;
      const Range y = Range{top, top + subblock.size.y}.within({0, into.height});
      const Range x = Range{left, left + subblock.size.x}.within({0, into.width});
      if (y.empty() || x.empty()) continue;
      if (blank && (y.size() < into.height || x.size() < into.width)) clearPlane(into);
      blank = false;
      const Shape first{corner.t - subblock.start.t, corner.c - subblock.start.c, corner.z - subblock.start.z,
                        y.begin - top, x.begin - left};
      reader_->read(subblock, mosaic_.format, sample, first, into.region(y, x));
    }
    if (blank) clearPlane(into);
  }

  std::shared_ptr<PixelReader> reader_;
  Mosaic mosaic_;
};

}  // namespace

Index Mosaic::storedPlanes() const {
  return std::ssize(countTiles(tiles));
}

Index Mosaic::wholePlanes(bool directory_lost) const {
  if (!directory_lost) {
    const auto cut =
        std::ranges::find(tiles, 0, [&](Tile tile) { return subblocks[tile.subblock].room_bytes; });
    return cut == tiles.end() ? shape.planes() : cut->plane;
  }
  const std::vector<Index> counts = countTiles(tiles);
  const Index full = std::ranges::max(counts);
  Index whole = 0;
  while (whole < std::ssize(counts) && counts[whole] == full && tiles[whole * full].plane == whole) ++whole;
  return whole;
}

Mosaic arrange(const File& file, std::vector<Subblock> subblocks, PixelFormat format) {
  Mosaic mosaic{.subblocks = std::move(subblocks), .format = format};
  measureBounds(mosaic);
  checkLimits(file.path(), mosaic.shape, format.type);
  checkDensity(file, mosaic);
  mosaic.order = storedOrder(mosaic.subblocks);
  listTiles(mosaic);
  return mosaic;
}

std::shared_ptr<const Source> openMosaic(std::shared_ptr<PixelReader> reader, Mosaic mosaic, StackInfo info) {
  return std::make_shared<MosaicSource>(std::move(reader), std::move(mosaic), std::move(info));
}

}  // namespace lamina::io::czi
