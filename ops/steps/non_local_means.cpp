#include "ops/kernels/non_local_means.h"

#include "ops/steps/list.h"
#include "ops/steps/noise.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

Parameter patchParameter() {
  return {.name = "patch",
          .label = "Patch width",
          .help = "The width of the neighbourhoods that are compared. An even one is made one wider.",
          .type = ParameterType::Size,
          .default_text = "3,5,5",
          .limits = {0, 2 * NonLocalMeans::kLargestPatchRadius + 1},
          .slider = Interval{1, 11}};
}

Parameter searchParameter() {
  return {.name = "search",
          .label = "Search distance",
          .help =
              "How far away similar patches are looked for. The time grows with the voxels within it. With 0 "
              "in z, both here and for the patch, each slice is filtered by itself.",
          .type = ParameterType::Size,
          .default_text = "1,5,5",
          .limits = {0, 25},
          .slider = Interval{0, 12}};
}

class NonLocalMeansPlan : public Plan {
 public:
  NonLocalMeansPlan(const StackInfo& input, const Arguments& arguments)
      : Plan(asIntensity(input)),
        relative_(!arguments.has("strength")),
        strength_(arguments.get<double>(relative_ ? "relative" : "strength")) {
    const Zyx<double> patch = inPixels(patchParameter(), arguments, input);
    const Zyx<double> search = inPixels(searchParameter(), arguments, input);
    for (int axis = 0; axis < 3; ++axis) {
      filter_.size[axis] = static_cast<int>(input.shape.size()[axis]);
      filter_.patch[axis] = static_cast<int>(std::lround(patch[axis])) / 2;
      filter_.search[axis] = std::min(static_cast<int>(std::lround(search[axis])), filter_.size[axis] - 1);
    }
  }

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }
  std::vector<BlockShape> summaryScratch() const override { return noiseScratch(output().shape); }
  std::optional<std::vector<InputBox>> summarySamples() const override { return noiseInputs(output().shape); }

  Summary summarize(Workspace& work, Index t, Index c) const override {
    const double noise = measureNoise(work, output().shape.volume(t, c));
    return {.values = {{"strength", relative_ ? strength_ * noise : strength_}, {"noise", noise}}};
  }

  Needs needs(const Box& box) const override {
    return {.inputs = {{0, output().shape.grow(box, filter_.margin())}}, .scratch = {paddedShape(box)}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Block padded = work.scratch(paddedShape(output.box));
    work.run(PadAsFloat{}, inputs, {padded});
    const auto& found = work.summary().values;
    work.run(filterFor(found[0].second, found[1].second), {padded}, {output});
  }

 private:
  BlockShape paddedShape(const Box& box) const {
    const Zyx<Index> margin = filter_.margin();
    Box padded = output().shape.grow(box, margin);
    padded.y = box.y.grown(margin.y);
    padded.x = box.x.grown(margin.x);
    padded.x.begin &= -kColumnAlignment;
    return {padded, SampleType::Float32};
  }

  NonLocalMeans filterFor(double strength, double noise) const {
    // So that a strength near 0 changes next to nothing, however noisy the stack is.
    const double allowed_for = std::min(noise, 2 * strength);
    const auto [z, y, x] = filter_.patch;
    const double voxels = (2 * z + 1) * (2 * y + 1) * (2 * x + 1);
    NonLocalMeans filter = filter_;
    filter.expected = static_cast<float>(voxels * 2 * allowed_for * allowed_for);
    filter.falloff = static_cast<float>(1 / (voxels * 5 * strength * strength));
    return filter;
  }

  bool relative_;
  double strength_;
  NonLocalMeans filter_;
};

/// Slices that are much further apart than pixels have too little in common.
ArgumentTexts suggestNeighbourhoods(const StackInfo& input) {
  const auto& [z, y, x] = input.calibration.spacing;
  if (input.shape.z == 1) return {{"patch", "5"}, {"search", "6"}};
  if (z && x && *z > 4 * *x) return {{"patch", "0,5,5"}, {"search", "0,6,6"}};
  return {{"patch", "3,5,5"}, {"search", "1,4,4"}};
}

}  // namespace

Operation nonLocalMeans() {
  return {
      .name = "nl-means",
      .title = "Non-local means",
      .group = "Filters",
      .help =
          "Removes noise and keeps edges and texture, by averaging voxels whose surroundings look alike. It "
          "measures the noise of each volume, in up to three slices, and allows for it when it compares.",
      .other_names = {"Non-local Means Denoising", "NLM", "denoise", "edge-preserving smoothing"},
      .parameters = {{.name = "relative",
                      .label = "Strength / noise",
                      .help = "The strength, as a multiple of the measured noise. More is smoother.",
                      .default_text = "1",
                      .limits = {0, 100},
                      .slider = Interval{0, 5}},
                     {.name = "strength",
                      .label = "Strength",
                      .help =
                          "The strength in grey levels, as scikit-image's h. Start at the standard deviation "
                          "of the noise.",
                      .limits = {0, std::numeric_limits<double>::max()},
                      .grey_level = true,
                      .instead_of = "relative"},
                     patchParameter(),
                     searchParameter()},
      .suggest = suggestNeighbourhoods,
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<NonLocalMeansPlan>(inputs[0], arguments);
      },
  };
}

}  // namespace lamina::steps
