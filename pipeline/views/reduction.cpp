#include "pipeline/views/reduction.h"

#include "core/text.h"
#include "io/levels.h"
#include "ops/kernels/block_mean.h"
#include "ops/kernels/rearrange.h"
#include "pipeline/plan_node.h"

namespace lamina::views {
namespace {

StackInfo reducedInfo(StackInfo info, const Zyx<Index>& factor) {
  info.shape = {info.shape.t, info.shape.c, info.shape.z / factor.z, info.shape.y / factor.y,
                info.shape.x / factor.x};
  for (int axis = 0; axis < 3; ++axis) {
    if (std::optional<double>& spacing = info.calibration.spacing[axis])
      *spacing *= static_cast<double>(factor[axis]);
  }
  return info;
}

/// Holds one cell of the input at a time, and always asks for the whole cell, which may then be cached.
class ReductionPlan : public Plan {
 public:
  ReductionPlan(const StackInfo& input, Sampling sampling, bool centres, const Cells& cells)
      : Plan(reducedInfo(input, {1, sampling.rows, sampling.columns})),
        input_(input.shape),
        sampling_(sampling),
        centres_(centres || sampling == Sampling{}),
        cells_(cells) {}

  bool keepsPlaces() const override { return false; }

  // A cell at the edge of the stack takes less to compute than one in the middle.
  Needs needs(const Box& box) const override {
    return {.scanned = {{0, inputOf(box, box.y.begin, box.x.begin)},
                        {0, inputOf(box, box.y.begin + box.y.size() / 2, box.x.begin + box.x.size() / 2)}}};
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const override {
    const Box& box = output.box;
    for (Index y = box.y.begin; y < box.y.end; y = cellWith(y, cells_.rows).end) {
      for (Index x = box.x.begin; x < box.x.end; x = cellWith(x, cells_.columns).end) {
        const Block part = output.withY(cellWith(y, cells_.rows).within(box.y))
                               .withX(cellWith(x, cells_.columns).within(box.x));
        work.scan({0, inputOf(box, y, x)},
                  [&](const Block& slices) { reduce(work, slices, part.withZ(slices.box.z)); });
      }
    }
  }

 private:
  static Range cellWith(Index sample, Index side) {
    return {sample / side * side, (sample / side + 1) * side};
  }

  Box inputOf(const Box& box, Index y, Index x) const {
    const auto voxelsOf = [](Range samples, Index factor, Index length) {
      return Range{samples.begin * factor, samples.end * factor}.within({0, length});
    };
    return {box.t, box.c, box.z, voxelsOf(cellWith(y, cells_.rows), sampling_.rows, input_.y),
            cells_.band.value_or(voxelsOf(cellWith(x, cells_.columns), sampling_.columns, input_.x))};
  }

  void reduce(Workspace& work, const Block& input, const Block& output) const {
    const auto [rows, columns] = sampling_;
    if (!centres_) return work.run(BlockMean{{1, rows, columns}}, {input}, {output});
    work.run(Rearrange{output.box, {{0}, {1, rows / 2, rows}, {2, columns / 2, columns}}}, {input}, {output});
  }

  Shape input_;
  Sampling sampling_;
  bool centres_;
  Cells cells_;
};

}  // namespace

std::vector<Reduced> levelsOf(const Seen& seen) {
  const Node& node = *seen.node;
  std::vector<Reduced> levels{{seen.node}};
  if (!node.source || (seen.objects && node.info.kind == StackKind::Intensity)) return levels;
  for (const auto& [factor, source] : io::levelsOf(*node.source)) {
    const NodeKey key{node.key[0], node.key[1] + levels.size()};
    levels.push_back(
        {std::make_shared<Node>(Node{key, node.title, reducedInfo(node.info, factor), source}), factor});
  }
  return levels;
}

Range samplesOver(Range voxels, Index factor, Index length) {
  const Index count = length / factor;
  const Index first = std::clamp<Index>(voxels.begin / factor, 0, count - 1);
  return {first, std::clamp(divideUp(voxels.end, factor), first + 1, count)};
}

bool takesCentres(const Seen& seen) {
  return seen.objects || seen.node->info.kind != StackKind::Intensity;
}

NodePtr reducedSlices(const NodePtr& input, Sampling sampling, bool centres, const Cells& cells) {
  return planNode("reduce",
                  concat(centres ? "centres of " : "means of ", sampling.rows, ",", sampling.columns),
                  std::make_unique<ReductionPlan>(input->info, sampling, centres, cells), {input});
}

}  // namespace lamina::views
