#include <numeric>

#include "ops/segmentation/measurer.h"
#include "ops/segmentation/volume_plan.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

class MeasurePlan : public BorrowingPlan {
 public:
  explicit MeasurePlan(std::span<const StackInfo> inputs)
      : BorrowingPlan(asLabels(inputs[0])), measurer_(inputs), notes_(measurer_.voxel().notes) {
    if (inputs.size() == 1)
      notes_.emplace_back(
          "No grey image lies on the labels' grid, so intensities are not measured. Name one with "
          "intensity=.");
  }

  std::vector<std::string> notes() const override { return notes_; }
  std::optional<InputBox> borrow(const Box& slice) const override { return InputBox{0, slice}; }

  SummaryScope summaryScope() const override { return SummaryScope::Volume; }
  std::vector<BlockShape> summaryScratch() const override { return measurer_.scratch(); }
  Summary summarize(Workspace& work, Index t, Index c) const override {
    Table table = measurer_.measure(work, t, c);
    const std::vector<double>& voxels = columnOf(table, "voxels");
    Summary summary = summaryOf(
        {std::ssize(voxels), static_cast<Index>(std::reduce(voxels.begin(), voxels.end()))}, output().shape);
    summary.table = std::move(table);
    return summary;
  }

 private:
  Measurer measurer_;
  std::vector<std::string> notes_;
};

}  // namespace

Operation measure() {
  return {
      .name = "measure",
      .title = "Measure objects",
      .group = "Objects",
      .help =
          "Makes a table with a row for each object: its place, size, form, and intensity in every channel. "
          "The labels pass on unchanged.",
      .other_names = {"Analyze Particles", "Analyze Regions 3D", "3D Objects Counter",
                      "Intensity Measurements", "regionprops"},
      .parameters = {intensityParameter()},
      .takes = StackKind::Labels,
      .plan = [](const Arguments& /*arguments*/, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<MeasurePlan>(inputs);
      },
  };
}

}  // namespace lamina::steps
