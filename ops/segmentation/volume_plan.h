#pragma once

#include "ops/kernels/components.h"
#include "ops/plan.h"
#include "ops/spilling/spilled_work.h"

namespace lamina::steps {

/// A step that works on a whole volume at once, in memory or in the scratch folder.
class VolumePlan : public Plan {
 public:
  using Plan::Plan;

  std::optional<Range> grainOf(Index /*z*/) const final { return Range{0, output().shape.z}; }
  std::optional<Spilling> spilling() const final {
    const Box volume = output().shape.volume(0, 0);
    return Spilling{.least = slabWork(volume).least, .required = !canLabelAtOnce(volume)};
  }
  Spilled computeSpilled(Workspace& work, const Box& volume) const final {
    return {spilling::computeSpilled(*this, work, volume, slabWork(volume).passes)};
  }

 protected:
  /// What the plan's kernels take where they go a slab at a time.
  struct SlabWork {
    /// For the progress.
    int passes = 1;
    std::vector<BlockShape> least{};
  };
  virtual SlabWork slabWork(const Box& volume) const = 0;
};

inline StackInfo asLabels(const StackInfo& stack) {
  return withNewValues(stack, SampleType::UInt32, StackKind::Labels);
}

/// What every step that makes labels tells the user: the objects, and their share of a volume.
inline Summary summaryOf(const Census& census, const Shape& shape) {
  return {.values = {{"objects", census.objects},
                     {"foreground", static_cast<double>(census.voxels) /
                                        static_cast<double>(shape.volume(0, 0).voxels())}}};
}

/// A step that labels a whole volume, and counts the objects as it does.
class LabellingPlan : public VolumePlan {
 public:
  explicit LabellingPlan(const StackInfo& input) : VolumePlan(asLabels(input)) {}

  SummaryScope summaryScope() const final { return SummaryScope::Volume; }
  bool notesSummary() const final { return true; }
  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& labels) const final {
    work.note(summaryOf(label(work, inputs, labels), output().shape));
  }

 private:
  virtual Census label(Workspace& work, const std::vector<Block>& inputs, const Block& labels) const = 0;
};

}  // namespace lamina::steps
