#include "ops/steps/rearrangement.h"

#include "ops/kernels/rearrange.h"

namespace lamina::steps {
namespace {

StackInfo rearranged(const StackInfo& input, const Picks& picks) {
  const auto& [t, c, z, y, x] = static_cast<const std::array<Pick, 5>&>(picks);
  const auto spread = [](std::optional<double> distance, const Pick& pick) {
    if (distance) *distance *= static_cast<double>(std::abs(pick.step));
    return distance;
  };
  StackInfo output = input;
  output.shape = {t.count, c.count, z.count, y.count, x.count};
  output.calibration.frame_interval_s = spread(input.calibration.frame_interval_s, t);
  for (int axis = 0; axis < 3; ++axis) {
    const Pick& pick = picks.spatial(axis);
    output.calibration.spacing[axis] = spread(input.calibration.spacing[pick.axis - 2], pick);
  }
  output.channels.clear();
  for (Index i = 0; i < c.count && !input.channels.empty(); ++i)
    output.channels.push_back(input.channel(c.at(i)));
  return output;
}

GridMap mapOfPicks(const Picks& picks) {
  GridMap map{.factors = {}};
  for (std::size_t axis = 0; axis < picks.size(); ++axis) {
    const Pick& pick = picks[axis];
    map.factors.at(pick.axis)[axis] = static_cast<double>(pick.step);
    map.origin.at(pick.axis) = static_cast<double>(pick.first);
  }
  return map;
}

Range& rangeAlong(Box& box, int axis) {
  return axis == 0 ? box.z : axis == 1 ? box.y : box.x;
}

/// The least range that holds what `walk` reaches from `box`.
Range reachOf(const Rearrange::Walk& walk, const Box& box) {
  const auto [least, greatest] =
      std::minmax({walk.at(box.origin()), walk.at({box.z.end - 1, box.y.end - 1, box.x.end - 1})});
  return {least, greatest + 1};
}

/// Goes through the input by slices, so that a result that cuts across all of them needs little memory.
class RearrangementPlan : public Plan {
 public:
  RearrangementPlan(const StackInfo& input, const Picks& picks)
      : Plan(rearranged(input, picks)), times_(picks[0]), channels_(picks[1]), map_(mapOfPicks(picks)) {
    for (int axis = 0; axis < 3; ++axis) {
      const Pick& pick = picks.spatial(axis);
      source_[pick.axis - 2] = {axis, pick.first, pick.count == 1 ? 1 : pick.step};
    }
    const auto isWhole = [&](int axis) {
      return source_[axis].axis == axis && source_[axis].step == 1 &&
             picks.spatial(axis).count == input.shape.size()[axis];
    };
    keeps_slices_ = isWhole(1) && isWhole(2);
    keeps_places_ = keeps_slices_ && isWhole(0) && times_.step == 1;
  }

  bool keepsPlaces() const override { return keeps_places_; }
  GridMap mapToInput() const override { return map_; }

  std::optional<InputBox> borrow(const Box& slice) const override {
    return keeps_slices_ ? std::optional(sourceOf(slice)) : std::nullopt;
  }

  Needs needs(const Box& box) const override { return {.scanned = {sourceOf(box)}}; }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const override {
    const Rearrange::Walk& depth = source_.z;
    Box part = output.box;
    Range& layers = rangeAlong(part, depth.axis);
    const Range all = layers;
    // Slices that are stepped over are not asked for.
    const Index together = std::abs(depth.step) == 1 ? all.size() : 1;
    for (Index first = all.begin; first < all.end; first += together) {
      layers = {first, first + together};
      work.scan(sourceOf(part), [&](const Block& slices) {
        const auto [least, greatest] = std::minmax({(slices.box.z.begin - depth.first) / depth.step,
                                                    (slices.box.z.end - 1 - depth.first) / depth.step});
        layers = {least, greatest + 1};
        work.run(Rearrange{part, source_}, {slices}, {output});
      });
    }
  }

 private:
  InputBox sourceOf(const Box& box) const {
    return {0,
            {times_.at(box.t), channels_.at(box.c), reachOf(source_.z, box), reachOf(source_.y, box),
             reachOf(source_.x, box)}};
  }

  Pick times_;
  Pick channels_;
  GridMap map_;
  Zyx<Rearrange::Walk> source_;
  bool keeps_slices_ = false;
  bool keeps_places_ = false;
};

}  // namespace

Picks::Picks(const Shape& shape)
    : std::array<Pick, 5>{{{0, shape.t}, {1, shape.c}, {2, shape.z}, {3, shape.y}, {4, shape.x}}} {}

std::unique_ptr<Plan> planRearrangement(const StackInfo& input, const Picks& picks) {
  return std::make_unique<RearrangementPlan>(input, picks);
}

}  // namespace lamina::steps
