#include "ops/spilling/spilled_work.h"

#include "ops/kernels/convolve.h"
#include "ops/kernels/extreme.h"
#include "ops/kernels/nuclei.h"
#include "ops/kernels/objects.h"
#include "ops/kernels/pointwise.h"
#include "ops/kernels/statistics.h"
#include "ops/spilling/global_kernels.h"

namespace lamina::spilling {
namespace {

/// What a block in the scratch folder leases in place of memory.
struct SpilledSlab final : Slab {
  explicit SpilledSlab(std::shared_ptr<Spill> voxels) : spill(std::move(voxels)) {}
  std::byte* data() const override { return nullptr; }
  Index pitchBytes() const override { return 0; }

  std::shared_ptr<Spill> spill;
};

Block blockOf(const std::shared_ptr<Spill>& spill) {
  const std::size_t slices = spill->box().z.size();
  return {spill->box(), spill->type(), 0, std::vector<std::byte*>(slices),
          std::vector<std::shared_ptr<Slab>>(slices, std::make_shared<SpilledSlab>(spill))};
}

Spill& spillOf(const Block& block) {
  return *dynamic_cast<SpilledSlab&>(*block.leases.front()).spill;
}

template <class Description>
Description* as(Kernel& kernel) {
  return std::any_cast<Description>(&kernel.description);
}

template <class... Descriptions>
bool isOneOf(Kernel& kernel) {
  return ((as<Descriptions>(kernel) != nullptr) || ...);
}

/// How a kernel that is not global is run on a slab.
struct SlabRule {
  /// The slices that it reads beyond each end.
  Index reach = 0;
  /// Where its description is told the slab.
  Range* z = nullptr;
  /// What it allocates itself.
  Slabs::Holds scratch = [](const Box&) { return std::vector<BlockShape>{}; };
};

SlabRule ruleFor(Kernel& kernel) {
  if (const auto* filter = as<Convolve>(kernel)) {
    return {filter->radius().z, nullptr, [](const Box& slab) {
              return std::vector<BlockShape>(2, {slab, SampleType::Float32});
            }};
  }
  if (const auto* filter = as<Extreme>(kernel)) return {filter->radius.z};
  if (isOneOf<Steepness>(kernel)) return {1};
  if (auto* shapes = as<MeasureShapes>(kernel))
    return {1, &shapes->z, gatheringScratch<MeasureShapes::Shape>};
  if (auto* passes = as<FindPasses>(kernel)) return {1, &passes->z, gatheringScratch<FindBasins::Height>};
  if (isOneOf<MeasureIntensities>(kernel))
    return {0, nullptr, gatheringScratch<MeasureIntensities::Intensity>};
  if (isOneOf<Arithmetic, ClampToRange, CountBins, FindRange, KeepSummits, MarkBackground, NonZero,
              RateOutlines, Relabel, Threshold, WeighDistances>(kernel)) {
    return {};
  }
  throw std::logic_error(std::string("This kernel cannot work in slabs: ") +
                         kernel.description.type().name());
}

/// As FillHoles, from kernels that can work in slabs: a hole is a part of the background that keeps off the
/// border.
void fillHolesByLabels(Workspace& work, const Block& mask, const Block& filled) {
  const Box& volume = mask.box;
  const Block pockets = work.scratch({volume, SampleType::UInt32});
  Census census;
  work.run(Threshold{.below = true}, {mask}, {filled});
  work.run(LabelComponents{.diagonally = false, .census = &census}, {filled}, {pockets});

  std::vector<Keyed<MeasureShapes::Shape>> shapes;
  work.run(MeasureShapes{.z = volume.z, .found = &shapes}, {pockets}, {});
  mergeByKey(shapes);
  std::vector<LabelChange> open;
  for (const auto& [label, sums] : shapes) {
    const auto reaches_border = [&, &maxima = sums.maxima](int axis) {
      return (volume.size()[axis] > 1 || volume.voxels() == 1) &&
             (~maxima[MeasureShapes::kFirst + axis] == 0 ||
              maxima[MeasureShapes::kLast + axis] + 1 == volume.size()[axis]);
    };
    if (reaches_border(0) || reaches_border(1) || reaches_border(2))
      open.push_back({static_cast<std::uint32_t>(label), 0});
  }
  if (!open.empty()) work.run(Relabel{open}, {pockets}, {pockets});
  work.run(NonZero{}, {pockets}, {filled});
  work.run(Arithmetic{Operator::Max}, {filled, mask}, {filled});
  work.run(NonZero{}, {filled}, {filled});
}

class SpilledWork final : public Workspace {
 public:
  explicit SpilledWork(Slabs& slabs) : slabs_(slabs), work_(slabs.work()) {}

  void run(const Kernel& given, const std::vector<Block>& inputs,
           const std::vector<Block>& outputs) override {
    Kernel kernel = given;
    if (const auto* label = as<LabelComponents>(kernel))
      return spilling::run(slabs_, *label, spillOf(inputs[0]), spillOf(outputs[0]));
    if (const auto* distance = as<DistanceTransform>(kernel))
      return spilling::run(slabs_, *distance, spillOf(inputs[0]), spillOf(outputs[0]));
    if (const auto* basins = as<FindBasins>(kernel))
      return spilling::run(slabs_, *basins, spillOf(inputs[0]), spillOf(inputs[1]), spillOf(outputs[0]));
    if (isOneOf<FillHoles>(kernel)) return fillHolesByLabels(*this, inputs[0], outputs[0]);
    runInSlabs(kernel, inputs, outputs);
  }
  Block scratch(const BlockShape& shape) override { return blockOf(work_.spill(shape)); }
  void note(Summary summary) override { work_.note(std::move(summary)); }
  /// The slabs report more finely.
  void report(double /*fraction*/) override {}

  bool reserve(const BlockShape& /*shape*/) override { return false; }
  bool affords(const std::vector<BlockShape>& /*shapes*/) const override { return false; }
  std::shared_ptr<Spill> spill(const BlockShape& shape) override { return work_.spill(shape); }
  void upload(const Block& /*block*/, const PlaneVisitor& /*fill*/) override { refuse(); }
  void download(const Block& /*block*/, const PlaneVisitor& /*read*/) override { refuse(); }
  void scan(const InputBox& /*source*/, const std::function<void(const Block&)>& /*visit*/) override {
    refuse();
  }
  Histogram histogram(const InputBox& source) override { return work_.histogram(source); }
  const Summary& summary() const override { return work_.summary(); }

 private:
  [[noreturn]] static void refuse() { throw std::logic_error("Only kernels reach a spilled block"); }

  /// An output may be an input only if the kernel has no reach.
  void runInSlabs(Kernel& kernel, const std::vector<Block>& inputs, const std::vector<Block>& outputs) {
    const SlabRule rule = ruleFor(kernel);
    const auto holds = [&](const Box& slab) {
      std::vector<BlockShape> shapes = rule.scratch(slab);
      for (const Block& input : inputs) shapes.push_back({slabs_.around(slab, rule.reach), input.type});
      for (const Block& output : outputs) shapes.push_back({slab, output.type});
      return shapes;
    };
    slabs_.forEach((outputs.empty() ? inputs : outputs).front().box.z, holds, [&](const Box& slab) {
      std::vector<Block> loaded(inputs.size());
      std::ranges::transform(inputs, loaded.begin(), [&](const Block& input) {
        return load(work_, spillOf(input), slabs_.around(slab, rule.reach));
      });
      std::vector<Block> results(outputs.size());
      std::ranges::transform(outputs, results.begin(), [&](const Block& output) {
        return work_.scratch({slab, output.type});
      });
      if (rule.z != nullptr) *rule.z = slab.z;
      work_.run(kernel, loaded, results);
      for (std::size_t i = 0; i < results.size(); ++i) store(work_, results[i], spillOf(outputs[i]));
    });
  }

  Slabs& slabs_;
  Workspace& work_;
};

}  // namespace

std::shared_ptr<const Spill> computeSpilled(const Plan& plan, Workspace& work, const Box& volume,
                                            int passes) {
  // With the steps upstream in it, the copy of the input takes longer than most passes.
  constexpr int kPassesToCopy = 3;
  Slabs slabs(work, volume, kPassesToCopy + passes);
  slabs.advance(0);
  const Block input =
      blockOf(spillInput(work, {0, volume}, [&](Index voxels) { slabs.advance(kPassesToCopy * voxels); }));
  std::shared_ptr<Spill> output = work.spill({volume, plan.output().type});
  SpilledWork spilled(slabs);
  plan.compute(spilled, {input}, blockOf(output));
  return output;
}

std::vector<BlockShape> leastToFilter(const Box& volume, Index reach) {
  const BlockShape slice{volume.slice(0), SampleType::Float32};
  return {{volume.withZ(Range{0, 2 * reach + 1}.within(volume.z)), SampleType::Float32}, slice, slice, slice};
}

std::vector<BlockShape> leastToMeasure(const Box& volume) {
  return joined({leastToFilter(volume, 1), gatheringScratch<MeasureShapes::Shape>(volume)});
}

}  // namespace lamina::spilling
