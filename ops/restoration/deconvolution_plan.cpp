#include "ops/restoration/deconvolution_plan.h"

#include <mutex>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/pointwise.h"
#include "ops/restoration/richardson_lucy.h"
#include "ops/restoration/tiling.h"

namespace lamina::steps {
namespace {

/// The middle of a PSF is the voxel at half of its size, rounded down.
class DeconvolutionPlan : public Plan {
 public:
  DeconvolutionPlan(const StackInfo& input, const Deconvolution& method, const Zyx<Index>& psf_size)
      : Plan(withNewValues(input, SampleType::Float32)),
        psf_size_(psf_size),
        settings_{.iterations = method.iterations, .accelerated = method.accelerated} {
    for (int axis = 0; axis < 3; ++axis) {
      const Index length = input.shape.size()[axis];
      const Index reach = std::min(psf_size[axis] / 2, length - 1);
      // Slices that the PSF does not connect are worked on one by one.
      const Index block = axis == 0 && reach == 0 ? 1 : method.block[axis];
      tilings_[axis] = {length, block, kOverlapInReaches * reach, axis == 2 ? kColumnAlignment : 1};
      settings_.size[axis] = tilings_[axis].windowLength();
      settings_.reach[axis] = reach;
    }
  }

  std::optional<Range> grainOf(Index z) const override { return tilings_.z.tileWith(z); }

  std::string_view adviceOnMemory() const override {
    return "deconvolve needs less in smaller blocks, such as block=0,256,256.";
  }

  Needs needs(const Box& grain) const override {
    Needs needs{.inputs = {{0, grain.withZ(tilings_.z.windowOf(grain.z))}}, .scratch = settings_.scratch()};
    needs.scratch.push_back({psfBox(0), SampleType::Float32});
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& result) const override {
    const Block psf = work.scratch({psfBox(0), SampleType::Float32});
    loadPsf(work, inputs, psf);
    RichardsonLucy solver(work, settings_, psf, {psf_size_.z / 2, psf_size_.y / 2, psf_size_.x / 2});
    const Index tiles = tilings_.y.count() * tilings_.x.count();
    for (Index tile = 0; tile < tiles; ++tile) {
      const Range y = tilings_.y.tile(tile / tilings_.x.count());
      const Range x = tilings_.x.tile(tile % tilings_.x.count());
      solver.restore(inputs[0].withY(tilings_.y.windowOf(y)).withX(tilings_.x.windowOf(x)),
                     result.withY(y).withX(x), [&](double done) { work.report((tile + done) / tiles); });
    }
  }

 protected:
  /// The slices of the PSF that are used.
  Box psfBox(Index c) const {
    const Range z =
        Range{psf_size_.z / 2, psf_size_.z / 2 + 1}.grown(settings_.reach.z).within({0, psf_size_.z});
    return {0, c, z, {0, psf_size_.y}, {0, psf_size_.x}};
  }

 private:
  /// One iteration blurs twice.
  static constexpr Index kOverlapInReaches = 2;

  virtual void loadPsf(Workspace& work, const std::vector<Block>& inputs, const Block& psf) const = 0;

  Zyx<Index> psf_size_;
  RichardsonLucy::Settings settings_;
  Zyx<Tiling> tilings_;
};

class MeasuredPsfPlan : public DeconvolutionPlan {
 public:
  MeasuredPsfPlan(const StackInfo& input, const Deconvolution& method, const Shape& psf)
      : DeconvolutionPlan(input, method, psf.size()), one_for_all_(psf.c == 1) {}

  Needs needs(const Box& grain) const override {
    Needs needs = DeconvolutionPlan::needs(grain);
    needs.inputs.push_back({1, psfBox(one_for_all_ ? 0 : grain.c)});
    return needs;
  }

 private:
  void loadPsf(Workspace& work, const std::vector<Block>& inputs, const Block& psf) const override {
    work.run(Convert{}, {inputs[1]}, {psf});
  }

  bool one_for_all_;
};

class ComputedPsfPlan : public DeconvolutionPlan {
 public:
  ComputedPsfPlan(const StackInfo& input, const Deconvolution& method, const Optics& optics,
                  const Zyx<double>& voxel_um, const Zyx<Index>& reach)
      : DeconvolutionPlan(input, method, {2 * reach.z + 1, 2 * reach.y + 1, 2 * reach.x + 1}),
        optics_(optics),
        voxel_um_(voxel_um),
        reach_(reach) {}

 private:
  void loadPsf(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& psf) const override {
    std::call_once(computed_, [this] { values_ = optics_.pointSpread(voxel_um_, reach_); });
    work.upload(psf, [this](Index z, const PlaneView& plane) {
      for (Index y = 0; y < plane.height; ++y) {
        std::copy_n(&values_[(z * plane.height + y) * plane.width], plane.width, plane.row<float>(y));
      }
    });
  }

  Optics optics_;
  Zyx<double> voxel_um_;
  Zyx<Index> reach_;
  // A recipe is bound at every edit, so this waits until it is needed.
  mutable std::once_flag computed_;
  mutable std::vector<float> values_;
};

Zyx<double> voxelInMicrometres(const StackInfo& stack) {
  const Calibration& calibration = stack.calibration;
  Zyx<double> voxel_um;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<double> spacing = calibration.spacing[axis];
    if (spacing && calibration.unit) {
      voxel_um[axis] = convertLength(*spacing, *calibration.unit, Unit::Micrometre);
    } else if (stack.shape.size()[axis] > 1) {
      throw UsageError(concat("To compute a PSF it takes the size of a voxel, but the stack's spacing in ",
                              "zyx"[axis],
                              " is not known. Set the voxel size (--spacing), or give psf=FILE."));
    }
  }
  return voxel_um;
}

}  // namespace

std::unique_ptr<Plan> planDeconvolution(const StackInfo& input, const Deconvolution& method,
                                        const Shape& psf) {
  if (psf.t > 1 || (psf.c > 1 && psf.c != input.shape.c)) {
    throw UsageError(concat("The image given as psf (", describe(psf), ") does not fit the step's input (",
                            describe(input.shape),
                            "). It must have one time point, and one channel or as many."));
  }
  return std::make_unique<MeasuredPsfPlan>(input, method, psf);
}

std::unique_ptr<Plan> planDeconvolution(const StackInfo& input, const Deconvolution& method,
                                        const Optics& optics) {
  const Zyx<double> voxel_um = voxelInMicrometres(input);
  const Zyx<Index> reach = optics.reach(voxel_um, {input.shape.z - 1, input.shape.y - 1, input.shape.x - 1});
  return std::make_unique<ComputedPsfPlan>(input, method, optics, voxel_um, reach);
}

}  // namespace lamina::steps
