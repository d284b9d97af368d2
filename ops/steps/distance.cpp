// The distance transform, and the watershed on it that splits touching objects.

#include <cmath>

#include "ops/kernels/distance.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/segmentation/voxel_size.h"
#include "ops/segmentation/watershed.h"
#include "ops/spilling/global_kernels.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

class DistancePlan : public VolumePlan {
 public:
  explicit DistancePlan(const StackInfo& input)
      : VolumePlan(withNewValues(input, SampleType::Float32)), voxel_(input) {}

  std::vector<std::string> notes() const override { return voxel_.notes; }
  Needs needs(const Box& box) const override {
    return {.inputs = {{0, box}}, .scratch = {{box, SampleType::Float32}, DistanceTransform::scratch(box)}};
  }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(DistanceTransform{voxel_.spacing}, inputs,
             {output, work.scratch({output.box, SampleType::Float32})});
  }

 private:
  SlabWork slabWork(const Box& volume) const override { return {2, spilling::leastForDistances(volume)}; }

  VoxelSize voxel_;
};

Parameter apartParameter() {
  return {.name = "distance",
          .label = "Distance",
          .help =
              "Objects whose centres are closer than this stay together. About the radius of the smallest is "
              "right. With 0 for z, each slice is split by itself.",
          .type = ParameterType::Size,
          .default_text = "5",
          .limits = {0, 10000},
          .slider = Interval{1, 50}};
}

class SplitPlan : public LabellingPlan {
 public:
  SplitPlan(const Arguments& arguments, const StackInfo& input)
      : LabellingPlan(input),
        voxel_(input),
        apart_(inPixels(apartParameter(), arguments, input)),
        spacing_(voxel_.spacing) {
    if (apart_.z == 0 && (apart_.y > 0 || apart_.x > 0)) spacing_.z = 0;
    depth_ = arguments.get<double>("depth") * voxel_.finest();
  }

  std::vector<std::string> notes() const override { return voxel_.notes; }
  Needs needs(const Box& box) const override {
    Needs needs{.inputs = {{0, box}}, .scratch = FindBasins::scratch(box)};
    needs.scratch.insert(needs.scratch.end(), {{box, SampleType::Float32}, DistanceTransform::scratch(box)});
    return needs;
  }

 private:
  SlabWork slabWork(const Box& volume) const override {
    return {6, joined({spilling::leastForDistances(volume), spilling::leastForBasins(volume)})};
  }

  Census label(Workspace& work, const std::vector<Block>& inputs, const Block& labels) const override {
    const Block distances = work.scratch({labels.box, SampleType::Float32});
    work.run(DistanceTransform{spacing_}, inputs, {distances, labels});
    work.report(0.5);
    const auto are_one = [this](const Summit& higher, const Summit& lower, float pass) {
      return lower.height == pass || lower.height - pass < depth_ || areClose(higher.at, lower.at);
    };
    return floodFromPeaks(work, distances, inputs[0], spacing_, are_one, labels);
  }

  bool areClose(const Zyx<Index>& one, const Zyx<Index>& other) const {
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (one[axis] != other[axis])
        square += std::pow(static_cast<double>(one[axis] - other[axis]) / apart_[axis], 2);
    }
    return square < 1;
  }

  VoxelSize voxel_;
  /// In pixels.
  Zyx<double> apart_;
  Zyx<double> spacing_;
  double depth_ = 0;
};

}  // namespace

Operation distance() {
  return {
      .name = "distance",
      .title = "Distance map",
      .group = "Segmentation",
      .help =
          "The exact distance of each foreground voxel from the nearest background, in the stack's own "
          "units, as "
          "float32. It is infinity where a volume has no background.",
      .other_names = {"Exact Euclidean Distance Transform (3D)", "Distance Transform", "EDM", "EDT",
                      "Chamfer Distance Map"},
      .takes = StackKind::Mask,
      .plan = [](const Arguments& /*arguments*/, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<DistancePlan>(inputs[0]);
      },
  };
}

Operation splitObjects() {
  return {
      .name = "split",
      .title = "Split touching objects",
      .group = "Segmentation",
      .help =
          "Labels a mask, and parts objects at their necks, by a watershed on the distance map. Every "
          "foreground voxel gets a label. Fill holes first.",
      .other_names = {"Watershed", "Distance Transform Watershed 3D", "Adjustable Watershed",
                      "separate objects"},
      .parameters = {apartParameter(),
                     {.name = "depth",
                      .label = "Neck depth",
                      .help = "A neck is cut only if its radius is less than that of both objects by this "
                              "many pixels. Raise it if long or rough objects fall apart.",
                      .default_text = "0.8",
                      .limits = {0, 10000},
                      .slider = Interval{0, 10}}},
      .takes = StackKind::Mask,
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"distance", isotropicSize(5, input)}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<SplitPlan>(arguments, inputs[0]);
      },
  };
}

}  // namespace lamina::steps
