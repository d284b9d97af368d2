#include "ops/restoration/deconvolution_plan.h"

#include <mutex>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/pointwise.h"
#include "ops/restoration/richardson_lucy.h"
#include "ops/restoration/tiling.h"
#include "ops/spilling/slabs.h"

namespace lamina::steps {
namespace {

/// A volume, cut into blocks that are deconvolved one at a time.
struct Blocks {
  /// One iteration blurs twice.
  static constexpr Index kOverlapInReaches = 2;

  Zyx<Tiling> tilings;
  RichardsonLucy::Settings settings;

  Blocks(const Shape& shape, const Deconvolution& method, const Zyx<Index>& psf_size)
      : settings{.iterations = method.iterations, .accelerated = method.accelerated} {
    for (int axis = 0; axis < 3; ++axis) {
      const Index length = shape.size()[axis];
      const Index reach = std::min(psf_size[axis] / 2, length - 1);
      // Slices that the PSF does not connect are worked on one by one.
      const Index block = axis == 0 && reach == 0 ? 1 : method.block[axis];
      tilings[axis] = {length, block, kOverlapInReaches * reach, axis == 2 ? kColumnAlignment : 1};
      settings.size[axis] = tilings[axis].windowLength();
      settings.reach[axis] = reach;
    }
  }

  Zyx<Index> size() const {
    return {tilings.z.tile(0).size(), tilings.y.tile(0).size(), tilings.x.tile(0).size()};
  }

  /// Shows `visit` each block within `grain`, and the window that it is restored from.
  void forEach(const Box& grain,
               const std::function<void(const Box& block, const Box& window)>& visit) const {
    for (Index z = grain.z.begin; z < grain.z.end; z = tilings.z.tileWith(z).end) {
      for (Index tile = 0; tile < tilings.y.count() * tilings.x.count(); ++tile) {
        const Box block{grain.t, grain.c, tilings.z.tileWith(z), tilings.y.tile(tile / tilings.x.count()),
                        tilings.x.tile(tile % tilings.x.count())};
        visit(block, {grain.t, grain.c, tilings.z.windowOf(block.z), tilings.y.windowOf(block.y),
                      tilings.x.windowOf(block.x)});
      }
    }
  }
};

/// The middle of a PSF is the voxel at half of its size, rounded down.
class DeconvolutionPlan : public Plan {
 public:
  DeconvolutionPlan(const StackInfo& input, const Deconvolution& method, const Zyx<Index>& psf_size)
      : Plan(withNewValues(input, SampleType::Float32)),
        method_(method),
        psf_size_(psf_size),
        blocks_(input.shape, method, psf_size) {}

  std::optional<Range> grainOf(Index z) const override { return blocks_.tilings.z.tileWith(z); }

  Needs needs(const Box& grain) const override {
    Needs needs{.inputs = {{0, grain.withZ(blocks_.tilings.z.windowOf(grain.z))}},
                .scratch = blocks_.settings.scratch()};
    needs.scratch.push_back({psfBox(0), SampleType::Float32});
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& result) const override {
    restore(work, psfFor(work, result.box.c), blocks_, result.box,
            [&](const Box& block, const Box& window, const Solve& solve) {
              solve(inputs[0].withY(window.y).withX(window.x), result.withY(block.y).withX(block.x));
            });
  }

  std::optional<Spilling> spilling() const override {
    const Blocks least = largestBlocks([](const Blocks&) { return false; });
    return Spilling{heldToSpill(least), least.size() == blocks_.size()};
  }

  Spilled computeSpilled(Workspace& work, const Box& volume) const override {
    const Blocks blocks = largestBlocks([&](const Blocks& some) { return work.affords(heldToSpill(some)); });
    const std::shared_ptr<Spill> image =
        spilling::spillInput(work, {0, volume}, [&](Index) { work.report(0); });
    const std::shared_ptr<Spill> result = work.spill({volume, SampleType::Float32});
    restore(work, psfFor(work, volume.c), blocks, volume,
            [&](const Box& block, const Box& window, const Solve& solve) {
              const Block restored = work.scratch({block, SampleType::Float32});
              solve(spilling::load(work, *image, window), restored);
              spilling::store(work, restored, *result);
            });
    if (blocks.size() == blocks_.size()) return {result};
    const auto [z, y, x] = blocks.size();
    return {result,
            concat("To fit the memory budget, deconvolve has worked in overlapping blocks, which changes its "
                   "result slightly. With block=",
                   z, ",", y, ",", x, " it is this one on any budget.")};
  }

  std::string_view adviceOnMemory() const override {
    return method_.block == Zyx<Index>{} ? "" : "Without block=, deconvolve chooses blocks that fit.";
  }

 protected:
  /// The slices of the PSF that are used.
  Box psfBox(Index c) const {
    const Range z =
        Range{psf_size_.z / 2, psf_size_.z / 2 + 1}.grown(blocks_.settings.reach.z).within({0, psf_size_.z});
    return {0, c, z, {0, psf_size_.y}, {0, psf_size_.x}};
  }

 private:
  using Solve = std::function<void(const Block& window, const Block& result)>;

  virtual void loadPsf(Workspace& work, Index c, const Block& psf) const = 0;

  Block psfFor(Workspace& work, Index c) const {
    Block psf = work.scratch({psfBox(0), SampleType::Float32});
    loadPsf(work, c, psf);
    return psf;
  }

  /// `serve` brings each block of `grain` to the solver.
  void restore(Workspace& work, const Block& psf, const Blocks& blocks, const Box& grain,
               const std::function<void(const Box& block, const Box& window, const Solve&)>& serve) const {
    RichardsonLucy solver(work, blocks.settings, psf, {psf_size_.z / 2, psf_size_.y / 2, psf_size_.x / 2});
    double done = 0;
    blocks.forEach(grain, [&](const Box& block, const Box& window) {
      const double share = static_cast<double>(block.voxels()) / static_cast<double>(grain.voxels());
      serve(block, window, [&](const Block& image, const Block& result) {
        solver.restore(image, result, [&](double part) { work.report(done + part * share); });
      });
      done += share;
    });
  }

  std::vector<BlockShape> heldToSpill(const Blocks& blocks) const {
    const auto floats = [](const Zyx<Index>& size) {
      return BlockShape{{0, 0, {0, size.z}, {0, size.y}, {0, size.x}}, SampleType::Float32};
    };
    return joined({blocks.settings.scratch(),
                   {floats(blocks.settings.size), floats(blocks.size()), {psfBox(0), SampleType::Float32}}});
  }

  /// Shortens the blocks along the axes that the user has left whole, where they are longest against their
  /// overlap, until they fit or are hardly longer than that.
  Blocks largestBlocks(const std::function<bool(const Blocks&)>& fit) const {
    constexpr Index kShortest = 32;
    Deconvolution method = method_;
    Blocks blocks = blocks_;
    Zyx<Index> size = blocks.size();
    while (!fit(blocks)) {
      Zyx<double> spare;
      for (int axis = 0; axis < 3; ++axis) {
        const Index shortest = std::max(kShortest, Blocks::kOverlapInReaches * blocks.settings.reach[axis]);
        if (method_.block[axis] == 0)
          spare[axis] = static_cast<double>(size[axis]) / static_cast<double>(shortest);
      }
      const int axis = spare.z >= std::max(spare.y, spare.x) ? 0 : spare.y >= spare.x ? 1 : 2;
      if (spare[axis] < 1.5) break;
      method.block[axis] = size[axis] = divideUp(size[axis], 2);
      blocks = {output().shape, method, psf_size_};
    }
    return blocks;
  }

  Deconvolution method_;
  Zyx<Index> psf_size_;
  Blocks blocks_;
};

class MeasuredPsfPlan : public DeconvolutionPlan {
 public:
  MeasuredPsfPlan(const StackInfo& input, const Deconvolution& method, const Shape& psf)
      : DeconvolutionPlan(input, method, psf.size()), one_for_all_(psf.c == 1) {}

  Needs needs(const Box& grain) const override {
    Needs needs = DeconvolutionPlan::needs(grain);
    needs.scanned.push_back(psfOf(grain.c));
    return needs;
  }

 private:
  InputBox psfOf(Index c) const { return {1, psfBox(one_for_all_ ? 0 : c)}; }
  void loadPsf(Workspace& work, Index c, const Block& psf) const override {
    work.scan(psfOf(c), [&](const Block& part) { work.run(Convert{}, {part}, {psf.withZ(part.box.z)}); });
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
  void loadPsf(Workspace& work, Index /*c*/, const Block& psf) const override {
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
      throw UsageError(
          concat("To compute a PSF it takes the size of a voxel, but the stack's spacing in ", "zyx"[axis],
                 " is not known. Set the voxel size (File menu, or --spacing), or give psf=FILE."));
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
