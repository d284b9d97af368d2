#include "pipeline/views/nodes.h"

#include <cmath>

#include "core/text.h"
#include "ops/kernels/bricks.h"
#include "ops/steps/convert.h"
#include "ops/steps/rearrangement.h"
#include "ops/steps/section.h"
#include "pipeline/plan_node.h"
#include "pipeline/views/reduction.h"

namespace lamina::views {
namespace {

class BricksPlan : public Plan {
 public:
  explicit BricksPlan(const Shape& input) : Plan(infoFor(input)), kernel_{input.size()} {}

  Needs needs(const Box& box) const override {
    const auto voxels = [](Range bricks, Index length) { return FindBrickRanges::voxelsOf(bricks, length); };
    return {.inputs = {{0,
                        {box.t, box.c, voxels(box.z, kernel_.size.z), voxels(box.y, kernel_.size.y),
                         voxels({box.x.begin / 2, box.x.end / 2}, kernel_.size.x)}}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(kernel_, inputs, {output});
  }

 private:
  static StackInfo infoFor(const Shape& input) {
    const auto bricks = [](Index length) { return divideUp(length, FindBrickRanges::kSide); };
    return {{input.t, input.c, bricks(input.z), bricks(input.y), 2 * bricks(input.x)}, SampleType::Float32};
  }

  FindBrickRanges kernel_;
};

NodePtr after(const Step& step, const NodePtr& node) {
  return bindRecipe({{step}}, node).result();
}

std::string methodName(SlabMethod method) {
  return std::string(kSlabMethodNames.at(static_cast<std::size_t>(method)));
}

/// With the planes of `view` as its slices.
NodePtr resliced(const NodePtr& node, View view) {
  const int across = axisAcross(view);
  if (across == 0) return node;
  steps::Picks picks(node->info.shape);
  std::swap(picks.spatial(0), picks.spatial(across));
  return planNode("reslice", concat("swap z and axis ", across), steps::planRearrangement(node->info, picks),
                  {node});
}

std::string methodFor(const Seen& seen, const Cut& cut) {
  return methodName(seen.objects ? SlabMethod::Max : cut.method);
}

NodePtr slabNode(const NodePtr& node, View view, Range slab, const std::string& method) {
  NodePtr slices = after(parseStep(concat("crop z=", slab.begin, ":", slab.end)), resliced(node, view));
  return slab.size() == 1 ? slices : after(parseStep("project method=" + method), slices);
}

}  // namespace

int axisAcross(View view) {
  return view == View::XZ ? 1 : view == View::YZ ? 2 : 0;
}

Range slabOf(const StackInfo& stack, Index z, const Cut& cut) {
  const int axis = axisAcross(cut.view);
  const double side = steps::Proportions(stack).sides[axis];
  const Index count = std::max<Index>(1, std::llround(static_cast<double>(cut.thickness) / side));
  const Index first = cut.crossing(stack.shape, z)[axis] - (count - 1) / 2;
  return Range{first, first + count}.within({0, stack.shape.size()[axis]});
}

Step sectionStep(const StackInfo& stack, Index z, const Cut& cut) {
  const Zyx<Index> voxel = cut.crossing(stack.shape, z);
  const double offset = steps::Proportions(stack).distanceAlong(
      cut.oblique.basis().ahead,
      {static_cast<double>(voxel.z), static_cast<double>(voxel.y), static_cast<double>(voxel.x)});
  // The step is for people to read too. Adding 0 takes the sign from -0.
  const auto rounded = [](double value) { return std::round(value * 1000) / 1000 + 0.0; };
  return parseStep(concat("section turn=", rounded(cut.oblique.turn), " tilt=", rounded(cut.oblique.tilt),
                          " roll=", rounded(cut.oblique.roll), " offset=", rounded(offset),
                          " thickness=", std::clamp<Index>(cut.thickness, 1, Cut::kWholeDepth),
                          " method=", methodName(cut.method)));
}

NodePtr planeNode(const Seen& seen, Index z, const Cut& cut) {
  const StackInfo& info = seen.node->info;
  const std::string method = methodFor(seen, cut);
  if (cut.view == View::Oblique) {
    Step step = sectionStep(info, z, cut);
    step.arguments["method"] = method;
    step.arguments[seen.objects ? "nearest" : "fill"] =
        seen.objects ? "true" : concat(limitsOf(info.type).low);
    return after(step, seen.node);
  }
  return slabNode(seen.node, cut.view, slabOf(info, z, cut), method);
}

NodePtr reducedPlaneNode(const Seen& seen, Index z, const Cut& cut, const Zyx<Index>& reduction) {
  const StackInfo& info = seen.node->info;
  const int axis = axisAcross(cut.view);
  const Range slab = samplesOver(slabOf(info, z, cut), reduction[axis], info.shape.size()[axis]);
  return slabNode(volumeNode(seen, reduction), cut.view, slab, methodFor(seen, cut));
}

NodePtr volumeNode(const Seen& seen, const Zyx<Index>& reduction) {
  NodePtr node;
  Zyx<Index> rest;
  for (const auto& [level, factor] : levelsOf(seen)) {
    if (reduction.z % factor.z != 0 || reduction.y % factor.y != 0 || reduction.x % factor.x != 0) continue;
    node = level;
    rest = {reduction.z / factor.z, reduction.y / factor.y, reduction.x / factor.x};
  }
  const StackInfo info = node->info;
  const bool reduces = rest != Zyx<Index>{1, 1, 1};
  const bool readable = isKernelType(info.type) || (seen.objects && info.type == SampleType::UInt32);
  if (seen.objects && (!readable || (reduces && info.kind == StackKind::Intensity))) {
    node = planNode("convert", "to labels", steps::planToLabels(info), {node});
  } else if (!readable) {
    node = planNode("convert", "to kernel type", steps::planToKernelType(info), {node});
  }
  if (!reduces) return node;
  // Binning holds whole slices, as many as it merges. Large ones are first reduced a band at a time.
  constexpr Index kMostVoxelsBinned = Index{1} << 24;
  constexpr Index kBandRows = 512;
  constexpr Index kBandColumns = 8192;
  if (rest.z * info.shape.y * info.shape.x > kMostVoxelsBinned) {
    const Cells band{divideUp(kBandRows, rest.y), roundUp(divideUp(kBandColumns, rest.x), kColumnAlignment)};
    node = reducedSlices(node, {rest.y, rest.x}, takesCentres(seen), band);
    if (rest.z == 1) return node;
    rest = {rest.z, 1, 1};
  }
  return after(parseStep(concat("bin factor=", rest.z, ",", rest.y, ",", rest.x)), node);
}

NodePtr bricksNode(const NodePtr& volume) {
  return planNode("3D view", "brick ranges", std::make_unique<BricksPlan>(volume->info.shape), {volume});
}

}  // namespace lamina::views
