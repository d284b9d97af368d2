#include "ops/steps/project_picks.h"

#include "ops/kernels/convolve.h"
#include "ops/kernels/pick.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/rearrange.h"

namespace lamina::steps {
namespace {

/// The layers of a slice of the result are the input's slices that are projected onto it.
class PickingPlan : public Plan {
 public:
  PickingPlan(const StackInfo& input, StackInfo output, bool along_time)
      : Plan(std::move(output)),
        input_type_(input.type),
        layers_{0, along_time ? input.shape.t : input.shape.z},
        along_time_(along_time) {}

  GridMap mapToInput() const final {
    return GridMap::ofProjection(along_time_ ? GridMap::T : GridMap::Z, layers_.end);
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const final {
    for (Index z = output.box.z.begin; z < output.box.z.end; ++z)
      computeSlice(work, output.withZ({z, z + 1}));
  }

 protected:
  virtual void computeSlice(Workspace& work, const Block& output) const = 0;

  /// Shows `visit` the layers of `slice` in order, in blocks whose z counts the layers.
  void scanLayers(Workspace& work, const Box& slice, const std::function<void(const Block&)>& visit) const {
    if (!along_time_) return work.scan({0, slice.withZ(layers_)}, visit);
    for (Index t = 0; t < layers_.end; ++t) {
      work.scan({0, {t, slice.c, slice.z, slice.y, slice.x}}, [&](Block layer) {
        layer.box.z = {t, t + 1};
        visit(layer);
      });
    }
  }

  SampleType inputType() const { return input_type_; }
  Range layers() const { return layers_; }

 private:
  SampleType input_type_;
  Range layers_;
  bool along_time_;
};

/// A median needs all layers at once, so unless the budget gives them so, it goes by bands of rows.
class MedianProjectionPlan : public PickingPlan {
 public:
  using PickingPlan::PickingPlan;

  Needs needs(const Box& box) const override {
    const BlockShape band = bandFor(box, leastRows());
    return {.scratch = {band}, .scanned = {{0, box}, {0, band.box.withZ(box.z)}}};
  }

 private:
  void computeSlice(Workspace& work, const Block& output) const override {
    const Box& box = output.box;
    const BlockShape shape = affordableBand(work, box);
    const Index rows = shape.box.y.size();
    // After this pass, the bands come from the cache if it has room for the layers. Some files and steps take
    // as long over a band as over a whole slice.
    if (rows < box.y.size() && projectsAtOnce(work, output)) return;

    const Block room = work.scratch(shape);
    for (Index y = box.y.begin; y < box.y.end; y += rows) {
      const Block result = output.withY(Range{y, y + rows}.within(box.y));
      Block band = room;
      band.box.y = result.box.y;
      scanLayers(work, result.box, [&](const Block& part) {
        const Block copy = band.withZ(part.box.z);
        work.run(part.type == band.type ? Kernel(Rearrange{copy.box}) : Kernel(Convert{}), {part}, {copy});
      });
      work.run(ProjectMedian{}, {band}, {result});
    }
  }

  bool projectsAtOnce(Workspace& work, const Block& output) const {
    bool whole = false;
    scanLayers(work, output.box, [&](const Block& part) {
      whole = part.box.z == layers() && isKernelType(part.type);
      if (whole) work.run(ProjectMedian{}, {part}, {output});
    });
    return whole;
  }

  /// Every band goes through all the layers, so thin ones would cost the square of their number.
  BlockShape affordableBand(Workspace& work, const Box& box) const {
    constexpr Index kFewBands = 8;
    Index rows = divideUp(box.y.size(), kFewBands);
    while (rows > leastRows() && !work.reserve(bandFor(box, rows))) rows /= 2;
    return bandFor(box, std::max(rows, leastRows()));
  }

  Index leastRows() const {
    constexpr Index kSlicesWorth = 16;
    return std::max<Index>(1, kSlicesWorth * output().shape.y / layers().size());
  }

  BlockShape bandFor(const Box& box, Index rows) const {
    return {{box.t, box.c, layers(), Range{box.y.begin, box.y.begin + rows}.within(box.y), box.x},
            isKernelType(inputType()) ? inputType() : SampleType::Float32};
  }
};

/// Sharpness is the square of the Laplacian of a slightly smoothed layer, averaged under a tent.
class FocusProjectionPlan : public PickingPlan {
 public:
  FocusProjectionPlan(const StackInfo& input, StackInfo output, bool along_time, Index radius)
      : PickingPlan(input, std::move(output), along_time) {
    // Without it, the layer with the most shot noise would win.
    const std::vector<float> binomial = {1.0F / 16, 4.0F / 16, 6.0F / 16, 4.0F / 16, 1.0F / 16};
    smoothing_ = {{{1}, binomial, binomial}};
    std::vector<float> tent(2 * radius + 1);
    for (Index offset = -radius; offset <= radius; ++offset) {
      tent[radius + offset] =
          static_cast<float>(radius + 1 - std::abs(offset)) / static_cast<float>((radius + 1) * (radius + 1));
    }
    window_ = {{{1}, tent, tent}};
  }

  Needs needs(const Box& box) const override {
    // Five between the kernels, of which the one for converting may be spared, and two within Convolve.
    const Box reach = Stages(*this, box).input;
    return {.scratch = std::vector<BlockShape>(isKernelType(inputType()) ? 6 : 7,
                                               {reach.slice(0), SampleType::Float32}),
            .scanned = {{0, reach}}};
  }

 private:
  /// The boxes that the kernels write, each of which has all that the next one reaches.
  struct Stages {
    Stages(const FocusProjectionPlan& plan, const Box& box)
        : squares(plan.around(box, plan.window_.radius())),
          smooth(plan.around(squares, {0, 1, 1})),
          input(plan.around(smooth, plan.smoothing_.radius())) {}

    Box squares;
    Box smooth;
    Box input;
  };

  Box around(const Box& box, const Zyx<Index>& margin) const {
    Box grown = output().shape.grow(box, margin);
    grown.x = Range{grown.x.begin - grown.x.begin % kColumnAlignment, roundUp(grown.x.end, kColumnAlignment)}
                  .within({0, output().shape.x});
    return grown;
  }

  void computeSlice(Workspace& work, const Block& output) const override {
    const Stages stages(*this, output.box);
    const auto floats = [&](const Box& box) { return work.scratch({box, SampleType::Float32}); };
    const bool converts = !isKernelType(inputType());
    const Block converted = converts ? floats(stages.input) : Block{};
    const Block smooth = floats(stages.smooth);
    const Block squares = floats(stages.squares);
    const Block sharpness = floats(output.box);
    const Block greatest = floats(output.box);
    scanLayers(work, stages.input, [&](const Block& part) {
      for (Index z = part.box.z.begin; z < part.box.z.end; ++z) {
        Block layer = part.withZ({z, z + 1});
        layer.box.z = output.box.z;
        if (converts) work.run(Convert{}, {layer}, {converted});
        work.run(smoothing_, {converts ? converted : layer}, {smooth});
        work.run(SquareLaplacian{}, {smooth}, {squares});
        work.run(window_, {squares}, {sharpness});
        work.run(KeepSharpest{z == 0}, {layer, sharpness}, {output, greatest});
      }
    });
  }

  Convolve smoothing_;
  Convolve window_;
};

}  // namespace

std::unique_ptr<Plan> planMedianProjection(const StackInfo& input, StackInfo output, bool along_time) {
  return std::make_unique<MedianProjectionPlan>(input, std::move(output), along_time);
}

std::unique_ptr<Plan> planFocusProjection(const StackInfo& input, StackInfo output, bool along_time,
                                          Index radius) {
  return std::make_unique<FocusProjectionPlan>(input, std::move(output), along_time, radius);
}

}  // namespace lamina::steps
