#include "ops/kernels/clahe.h"

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/statistics.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/within_slice.h"

namespace lamina::steps {
namespace {

/// The most bins that span a slice's own range.
constexpr int kRangeBins = 256;

/// OpenCV's grid of `rows` x `columns` tiles. Unless both axes divide evenly, it widens the tiles on both.
TileWindow tileGrid(const Shape& shape, int rows, int columns) {
  const int extra = shape.y % rows == 0 && shape.x % columns == 0 ? 0 : 1;
  const auto axis = [&](int length, int tiles) { return TileAxis{length, length / tiles + extra, tiles}; };
  return {axis(shape.y, rows), axis(shape.x, columns)};
}

Range tilesBlendedIn(const TileAxis& axis, Range voxels) {
  return {axis.blendAt(voxels.begin).first, axis.blendAt(voxels.end - 1).second + 1};
}

Range voxelsCountedIn(const TileAxis& axis, Range tiles) {
  const Range covered{tiles.begin * axis.tile_size, tiles.end * axis.tile_size};
  return Range{std::min(covered.begin, 2 * Index{axis.length} - 1 - covered.end), covered.end}.within(
      {0, axis.length});
}

/// Cuts `voxels` into the longest parts that each blend no more than `tiles`, which is 2 or more.
std::vector<Range> partsBlending(const TileAxis& axis, Range voxels, Index tiles) {
  std::vector<Range> parts = {{voxels.begin, voxels.begin}};
  for (Index i = voxels.begin; i < voxels.end; ++i) {
    if (tilesBlendedIn(axis, {parts.back().begin, i + 1}).size() > tiles) parts.push_back({i, i});
    ++parts.back().end;
  }
  return parts;
}

/// Of the finite values, or 0 to 0 if there are none.
Interval finiteRangeOf(Workspace& work, const Block& block) {
  Interval range{HUGE_VAL, -HUGE_VAL};
  work.run(FindRange{&range}, {block}, {});
  return range.low <= range.high ? range : Interval{};
}

/// Every bin of an integer type takes the same number of values.
GreyBins binsOverRange(Interval range, SampleType type) {
  constexpr int kTop = std::numeric_limits<std::uint16_t>::max();
  const double span = range.high - range.low;
  const double width = isFloat(type) ? span / kRangeBins : std::ceil((span + 1) / kRangeBins);
  const int count = isFloat(type) ? kRangeBins : static_cast<int>(std::ceil((span + 1) / width));
  return {.count = count,
          .stored = count,
          .interpolated = true,
          .origin = static_cast<float>(isFloat(type) ? range.low : range.low - 0.5),
          .bins_per_value = static_cast<float>(std::clamp<double>(1 / width, 0, FLT_MAX)),
          .top = kTop,
          .low = static_cast<float>(range.low),
          .value_per_entry = static_cast<float>(span / kTop)};
}

class ClahePlan : public Plan {
 public:
  ClahePlan(const StackInfo& input, const TileWindow& grid, double clip, bool own_range)
      : Plan(own_range ? asIntensity(input) : withNewValues(input, input.type)),
        grid_(grid),
        clip_(clip),
        own_range_(own_range),
        bins_(own_range ? kRangeBins : 1 << 8 * sampleBytes(input.type)) {}

  Needs needs(const Box& box) const override {
    Box read = output().shape.volume(box.t, box.c).withZ(box.z);
    if (!own_range_) {
      read.y = voxelsCountedIn(grid_.y, tilesBlendedIn(grid_.y, box.y));
      read.x = voxelsCountedIn(grid_.x, tilesBlendedIn(grid_.x, box.x));
    }
    return {.inputs = {{0, read}}, .scratch = {tablesFor(batchFor(box))}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Box& box = output.box;
    const Zyx<Index> batch = batchFor(box);
    const Block scratch = work.scratch(tablesFor(batch));
    for (Index z = box.z.begin; z < box.z.end; z += batch.z) {
      const Block input = inputs[0].withZ(Range{z, z + batch.z}.within(box.z));
      Block tables = scratch.withZ({0, input.box.z.size()});
      tables.box.z = input.box.z;
      const std::vector<GreyBins> bins = binsOf(work, input);
      for (const Range rows : partsBlending(grid_.y, box.y, batch.y)) {
        for (const Range columns : partsBlending(grid_.x, box.x, batch.x)) {
          const TileWindow window{grid_.y, grid_.x, tilesBlendedIn(grid_.y, rows),
                                  tilesBlendedIn(grid_.x, columns)};
          work.run(TabulateTiles{window, clip_, bins}, {input}, {tables});
          work.run(EqualiseTiles{window, columns, bins}, {input, tables},
                   {output.withZ(input.box.z).withY(rows)});
        }
      }
    }
  }

 private:
  /// How many slices, rows and columns of tiles have tables at once. All the tables of small tiles on uint16
  /// would be many times the size of the slice.
  Zyx<Index> batchFor(const Box& box) const {
    constexpr Index kMostBytes = Index{64} << 20;
    const Index table_bytes = bins_ * Index{sizeof(std::uint16_t)};
    const Index tables = std::max<Index>(4, std::min(8 * output().planeBytes(), kMostBytes) / table_bytes);
    const Index columns = std::min(tilesBlendedIn(grid_.x, box.x).size(), tables / 2);
    const Index rows = std::min(tilesBlendedIn(grid_.y, box.y).size(), tables / columns);
    return {std::min(box.z.size(), kMostBytes / (rows * columns * table_bytes)), rows, columns};
  }

  BlockShape tablesFor(const Zyx<Index>& batch) const {
    return {{0, 0, {0, batch.z}, {0, batch.y * batch.x}, {0, bins_}}, SampleType::UInt16};
  }

  std::vector<GreyBins> binsOf(Workspace& work, const Block& input) const {
    const Range slices = input.box.z;
    std::vector<GreyBins> bins;
    if (own_range_) {
      for (Index z = slices.begin; z < slices.end; ++z) {
        bins.push_back(binsOverRange(finiteRangeOf(work, input.withZ({z, z + 1})), input.type));
      }
      return bins;
    }
    // Most cameras fill a small part of uint16, and the entries outside it would never be read.
    const auto [low, high] =
        input.type == SampleType::UInt8 ? limitsOf(input.type) : finiteRangeOf(work, input);
    bins.assign(slices.size(), {.count = bins_,
                                .first = static_cast<int>(low),
                                .stored = static_cast<int>(high - low) + 1,
                                .top = bins_ - 1});
    return bins;
  }

  TileWindow grid_;
  double clip_;
  bool own_range_;
  int bins_;
};

Parameter tileParameter() {
  return {
      .name = "tile",
      .label = "Tile size",
      .help =
          "The width of the regions that are equalised, in pixels and not as a count. Make it larger than "
          "the features to keep. OpenCV's grid is the slice's size divided by this, rounded up.",
      .type = ParameterType::Size,
      .default_text = "128",
      .limits = {0, 2048},
      .slider = Interval{16, 512},
      .size_meaning = SizeMeaning::WithinSlice};
}

std::unique_ptr<Plan> planClahe(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const Zyx<double> tile = inPixelsOfSlice(tileParameter(), arguments, input);
  const auto tilesAlong = [&](int axis) {
    const Index length = input.shape.size()[axis];
    if (length == 1) return 1;
    if (tile[axis] < 2) {
      throw UsageError(concat("A tile must be at least 2 pixels wide, and this one is ",
                              formatNumber(tile[axis], 4), " in ", "zyx"[axis], ". Give a larger tile."));
    }
    return static_cast<int>(std::ceil(static_cast<double>(length) / tile[axis]));
  };
  return std::make_unique<ClahePlan>(input, tileGrid(input.shape, tilesAlong(1), tilesAlong(2)),
                                     arguments.get<double>("clip"),
                                     arguments.get<bool>("own-range") || !isUnsigned(input.type));
}

ArgumentTexts suggestClahe(const StackInfo& input) {
  const Index tile = std::clamp<Index>(roundUp(std::max(input.shape.y, input.shape.x) / 8, 16), 32, 512);
  return {{"tile", concat("0,", tile, ",", tile)},
          {"own-range", input.type == SampleType::UInt8 ? "false" : "true"}};
}

}  // namespace

Operation clahe() {
  return {
      .name = "clahe",
      .title = "Local contrast (CLAHE)",
      .group = "Filters",
      .help =
          "Brings out detail in dim and bright regions alike, by equalising the histogram around each pixel, "
          "slice by slice. It is for looking and segmenting: intensities can no longer be compared.",
      .other_names = {"Enhance Local Contrast (CLAHE)", "adaptive histogram equalisation", "Equalize"},
      .parameters =
          {tileParameter(),
           {.name = "clip",
            .label = "Contrast limit",
            .help = "About the most that contrast is multiplied by: OpenCV's clip limit, and Fiji's "
                    "maximum slope. 0 is no limit.",
            .default_text = "3",
            .limits = {0, 65536},
            .slider = Interval{1, 20}},
           {.name = "own-range",
            .label = "Within each slice's range",
            .help = "Spreads up to 256 bins from each slice's least to its greatest value, interpolates "
                    "within them, and keeps the result in that range. This suits data that fill little "
                    "of their type, and is always so for int16 and float32. Otherwise uint8 and uint16 "
                    "have a bin for each value of the type, exactly as in OpenCV.",
            .type = ParameterType::Flag,
            .default_text = "false"}},
      .suggest = suggestClahe,
      .plan = planClahe,
  };
}

}  // namespace lamina::steps
