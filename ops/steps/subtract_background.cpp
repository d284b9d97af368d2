#include <cmath>

#include "ops/kernels/rolling_ball.h"
#include "ops/plan.h"
#include "ops/steps/list.h"
#include "ops/steps/within_slice.h"

namespace lamina::steps {
namespace {

/// ImageJ rolls a larger ball on a smaller copy of the slice, and uses less of its rim.
struct BallScale {
  int factor = 1;
  int trim_percent = 0;

  static BallScale of(double radius) {
    if (radius <= 10) return {1, 24};
    if (radius <= 30) return {2, 24};
    return radius <= 100 ? BallScale{4, 32} : BallScale{8, 40};
  }
};

RollBall ballOf(double radius) {
  const auto [factor, trim_percent] = BallScale::of(radius);
  const double shrunken = std::max(radius / factor, 1.0);
  const int trim = static_cast<int>(trim_percent * shrunken) / 100;
  RollBall ball{.reach = static_cast<int>(std::lround(shrunken - trim))};
  for (int dy = 0; dy <= ball.reach; ++dy) {
    for (int dx = 0; dx <= ball.reach; ++dx) {
      ball.heights.push_back(
          static_cast<float>(std::sqrt(std::max(shrunken * shrunken - dx * dx - dy * dy, 0.0))));
    }
  }
  return ball;
}

class BackgroundPlan : public Plan {
 public:
  BackgroundPlan(const StackInfo& input, double radius, bool light)
      : Plan(withNewValues(input, input.type)),
        shrink_{BallScale::of(radius).factor, light ? -1.0F : 1.0F},
        ball_(ballOf(radius)),
        subtract_{shrunkenAxis(input.shape.y), shrunkenAxis(input.shape.x), shrink_.sign} {}

  Needs needs(const Box& box) const override {
    const Stages stages = stagesFor(box);
    const auto enlarged = [&](Range range) {
      return Range{range.begin * shrink_.factor, range.end * shrink_.factor};
    };
    const Box read{box.t, box.c, box.z, enlarged(stages.shrunken.box.y), enlarged(stages.shrunken.box.x)};
    return {.inputs = {{0, output().shape.grow(read, {0, 1, 1})}},
            .scratch = {stages.shrunken, stages.centres, stages.background}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Stages stages = stagesFor(output.box);
    const Block shrunken = work.scratch(stages.shrunken);
    const Block centres = work.scratch(stages.centres);
    const Block background = work.scratch(stages.background);
    work.run(shrink_, inputs, {shrunken});
    work.run(ball_, {shrunken}, {centres});
    work.run(ball_, {centres}, {background});
    work.run(subtract_, {inputs[0], background}, {output});
  }

 private:
  /// All in the coordinates of the shrunken slice.
  struct Stages {
    BlockShape shrunken;
    /// Where the ball's centre goes, which is beyond the edges too.
    BlockShape centres;
    BlockShape background;
  };

  ShrunkenAxis shrunkenAxis(Index length) const {
    return {shrink_.factor, static_cast<int>(divideUp(length, shrink_.factor))};
  }

  Stages stagesFor(const Box& box) const {
    const auto floats = [&](Range rows, Range columns) {
      columns.begin &= -kColumnAlignment;
      return BlockShape{{box.t, box.c, box.z, rows, columns}, SampleType::Float32};
    };
    const Range rows = subtract_.y.tapsOf(box.y);
    const Range columns = subtract_.x.tapsOf(box.x);
    const Index reach = ball_.reach;
    return {floats(rows.grown(2 * reach).within({0, subtract_.y.length}),
                   columns.grown(2 * reach).within({0, subtract_.x.length})),
            floats(rows.grown(reach), columns.grown(reach)), floats(rows, columns)};
  }

  ShrinkSmoothed shrink_;
  RollBall ball_;
  SubtractShrunken subtract_;
};

Parameter ballRadius() {
  return {.name = "radius",
          .label = "Radius",
          .help =
              "Of the ball, within the slice. Make it at least the radius of the largest object to keep. "
              "Where y and x differ, their geometric mean is used.",
          .type = ParameterType::Size,
          .default_text = "50",
          // The largest ball has RollBall::kLargestReach.
          .limits = {0, 2000},
          .slider = Interval{1, 200},
          .size_meaning = SizeMeaning::WithinSlice};
}

}  // namespace

Operation subtractBackground() {
  return {
      .name = "subtract-background",
      .title = "Subtract background",
      .group = "Filters",
      .help =
          "Removes an uneven background with ImageJ's rolling ball, slice by slice. The ball is as many grey "
          "levels high as it is pixels wide, so scale values that lie between 0 and 1 up first.",
      .other_names = {"rolling ball", "uneven illumination", "flatten background"},
      .parameters = {ballRadius(),
                     {.name = "light",
                      .label = "Light background",
                      .help =
                          "For dark objects. The background becomes the greatest value of uint8 and uint16, "
                          "and 0 in other types.",
                      .type = ParameterType::Flag,
                      .default_text = "false"}},
      .suggest =
          [](const StackInfo&) {
            return ArgumentTexts{{"radius", "0,50,50"}};
          },
      .plan = [](const Arguments& arguments, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        const auto [z, y, x] = inPixelsOfSlice(ballRadius(), arguments, inputs[0]);
        return std::make_unique<BackgroundPlan>(inputs[0], y * x > 0 ? std::sqrt(y * x) : std::max(y, x),
                                                arguments.get<bool>("light"));
      },
  };
}

}  // namespace lamina::steps
