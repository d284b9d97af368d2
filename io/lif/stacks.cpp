#include "io/lif/stacks.h"

#include <cmath>
#include <numeric>

#include "io/limits.h"
#include "io/plane_order.h"
#include "io/planes.h"
#include "io/stored_source.h"

namespace lamina::io::lif {
namespace {

class BlockSource final : public StoredSource {
 public:
  BlockSource(std::shared_ptr<const File> file, StackInfo info, std::string order, Index first,
              const Stack& stack)
      : StoredSource(file->path(), std::move(info), std::move(order)),
        file_(std::move(file)),
        first_(first),
        steps_(stack.steps),
        channel_offsets_(stack.channel_offsets) {}

 private:
  void readSlice(const Box& slice, const PlaneView& into) const override {
    file_->checkUnchanged();
    const Index offset = first_ + channel_offsets_[slice.c] + slice.t * steps_.t + slice.z.begin * steps_.z +
                         slice.y.begin * steps_.y + slice.x.begin * steps_.x;
    readSamples(*file_, offset, steps_.y, steps_.x, into);
    convertByteOrder(into, std::endian::little);
  }

  std::shared_ptr<const File> file_;
  Index first_;
  Shape steps_;
  std::vector<Index> channel_offsets_;
};

/// A stack with the image's axes and no channels yet, and the dimension of a spectral scan if there is one.
std::pair<Stack, std::optional<Dimension>> assignAxes(const Image& image) {
  Stack stack{.name = image.name};
  std::optional<Dimension> spectrum;
  Calibration& calibration = stack.info.calibration;
  calibration.unit = Unit::Micrometre;
  for (auto dimension = image.dimensions.rbegin(); dimension != image.dimensions.rend(); ++dimension) {
    const Index id = dimension->id;
    if (id >= kX && id <= kTime && lengthOf(stack.info.shape, "XYZT"[id - kX]) == 1) {
      lengthOf(stack.info.shape, "XYZT"[id - kX]) = dimension->count;
      lengthOf(stack.steps, "XYZT"[id - kX]) = dimension->step_bytes;
      (id == kTime ? calibration.frame_interval_s : calibration.spacing[kZ - id]) = std::abs(dimension->step);
    } else if ((id == kEmission || id == kExcitation) && !spectrum) {
      spectrum = *dimension;
    } else {
      stack.further.insert(stack.further.begin(), *dimension);
    }
  }
  return {std::move(stack), spectrum};
}

void addWavelengths(const StoredChannel& detector, const Dimension& spectrum, Stack& stack) {
  for (Index i = 0; i < spectrum.count; ++i) {
    const double nanometres = 1000 * (spectrum.origin + spectrum.step * static_cast<double>(i));
    stack.info.channels.push_back(
        {nanometres > 0 ? formatNumber(nanometres, 4) + " nm" : "", detector.channel.colours});
    stack.channel_offsets.push_back(detector.offset_bytes + i * spectrum.step_bytes);
  }
}

std::string storedOrder(const Stack& stack) {
  const auto [least, greatest] = std::ranges::minmax(stack.channel_offsets);
  PlanePosition steps{stack.steps.t, (greatest - least) / std::max<Index>(stack.info.shape.c - 1, 1),
                      stack.steps.z};
  std::string order = "TZC";
  std::ranges::stable_sort(order, std::greater(), [&](char axis) { return steps[axis]; });
  return order;
}

/// How many planes in `order` lie within the first `bytes` bytes.
Index countWholePlanes(const Stack& stack, std::string_view order, Index bytes) {
  // Blue is stored before red, so a channel counts as whole only with those that are listed before it.
  std::vector<Index> reach(stack.channel_offsets.size());
  std::partial_sum(stack.channel_offsets.begin(), stack.channel_offsets.end(), reach.begin(),
                   [](Index a, Index b) { return std::max(a, b); });
  const Shape& shape = stack.info.shape;
  const Index plane_span =
      (shape.y - 1) * stack.steps.y + (shape.x - 1) * stack.steps.x + sampleBytes(stack.info.type);
  return countLeading(shape.planes(), [&](Index index) {
    const auto [t, c, z] = planePosition(order, shape, index);
    return reach[c] + t * stack.steps.t + z * stack.steps.z + plane_span <= bytes;
  });
}

const char* wordFor(Index id) {
  return id == kTile                            ? "Tile"
         : id == kRotation                      ? "Rotation"
         : id == kLoop                          ? "Loop"
         : id == kEmission || id == kExcitation ? "Wavelength"
                                                : "Part";
}

}  // namespace

Index Stack::countSeries() const {
  Index count = 1;
  for (const Dimension& dimension : further) count = checkedProduct({count, dimension.count});
  return count;
}

bool fitsTogether(const Image& image) {
  Index span = 1;
  for (auto dimension = image.dimensions.rbegin(); dimension != image.dimensions.rend(); ++dimension) {
    if (dimension->step_bytes < span) return false;
    span = checkedSum({span, checkedProduct({dimension->count - 1, dimension->step_bytes})});
  }
  return std::ranges::all_of(image.channels, [&](const StoredChannel& channel) {
    return checkedSum({span, channel.offset_bytes}) <= kMaxStackBytes;
  });
}

std::vector<Stack> splitIntoStacks(const File& file, const Image& image) {
  const auto [bare, spectrum] = assignAxes(image);
  checkSeriesLimit(file.path(), checkedProduct({std::ssize(image.channels), spectrum ? spectrum->count : 1}));
  std::vector<Stack> stacks;
  for (const StoredChannel& channel : image.channels) {
    auto stack =
        spectrum ? stacks.end()
                 : std::ranges::find(stacks, channel.type, [](const Stack& one) { return one.info.type; });
    if (stack == stacks.end()) stack = stacks.insert(stack, bare);
    stack->info.type = channel.type;
    if (spectrum) {
      addWavelengths(channel, *spectrum, *stack);
    } else {
      stack->info.channels.push_back(channel.channel);
      stack->channel_offsets.push_back(channel.offset_bytes);
    }
  }
  Index number = 0;
  for (Stack& stack : stacks) {
    if (stacks.size() > 1)
      stack.name += spectrum ? concat(", Detector ", ++number) : concat(", ", nameOf(stack.info.type));
    stack.info.shape.c = std::ssize(stack.channel_offsets);
    checkLimits(file.path(), stack.info.shape, stack.info.type);
    if (stack.info.shape.x == 1) stack.steps.x = sampleBytes(stack.info.type);
    if (stack.info.shape.y == 1) stack.steps.y = stack.info.shape.x * stack.steps.x;
  }
  return stacks;
}

void addSeries(const std::shared_ptr<const File>& file, const Stack& stack, Range block, Shortfall& shortfall,
               std::vector<Series>& series) {
  const std::string order = storedOrder(stack);
  for (Index index = 0; index < stack.countSeries(); ++index) {
    std::string name = stack.name;
    Index offset = 0;
    Index period = stack.countSeries();
    for (const Dimension& dimension : stack.further) {
      period /= dimension.count;
      const Index element = index / period % dimension.count;
      offset += element * dimension.step_bytes;
      name += concat(", ", wordFor(dimension.id), " ", element + 1);
    }
    const std::optional<Shape> shape =
        shortfall.keep(name, stack.info.shape, order, countWholePlanes(stack, order, block.size() - offset));
    if (!shape) continue;
    StackInfo info = stack.info;
    info.shape = *shape;
    series.push_back(
        {name, std::make_shared<BlockSource>(file, std::move(info), order, block.begin + offset, stack)});
  }
}

}  // namespace lamina::io::lif
