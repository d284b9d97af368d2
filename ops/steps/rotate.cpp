#include <cmath>
#include <numbers>

#include "ops/kernels/interpolate.h"
#include "ops/steps/interpolation.h"
#include "ops/steps/list.h"
#include "ops/steps/rearrangement.h"

namespace lamina::steps {
namespace {

/// The input voxels that `position` draws on for some slow and fast indices. It is extreme in their corners.
Range reachOfRotation(const Rotate::Position& position, Range slow, Range fast) {
  const auto [least, greatest] =
      std::minmax({position.at(slow.begin, fast.begin), position.at(slow.begin, fast.end - 1),
                   position.at(slow.end - 1, fast.begin), position.at(slow.end - 1, fast.end - 1)});
  return {Straddle::of(least, position.length, false).lower,
          Straddle::of(greatest, position.length, false).upper + 1};
}

GridMap mapOfRotation(const Rotate& kernel) {
  const GridMap::Axis slow = kernel.axis == 0 ? GridMap::Y : GridMap::Z;
  const GridMap::Axis fast = kernel.axis == 2 ? GridMap::Y : GridMap::X;
  GridMap map;
  for (const auto& [axis, position] : {std::pair{slow, kernel.slow}, std::pair{fast, kernel.fast}}) {
    map.factors[axis][slow] = position.per_slow;
    map.factors[axis][fast] = position.per_fast;
    map.origin[axis] = position.origin;
  }
  return map;
}

/// About z, each slice turns by itself.
class RotateSlicesPlan : public Plan {
 public:
  RotateSlicesPlan(StackInfo output, const Rotate& kernel) : Plan(std::move(output)), kernel_(kernel) {}

  bool keepsPlaces() const override { return false; }
  GridMap mapToInput() const override { return mapOfRotation(kernel_); }

  Needs needs(const Box& box) const override {
    return {.inputs = {{0,
                        {box.t, box.c, box.z, reachOfRotation(kernel_.slow, box.y, box.x),
                         reachOfRotation(kernel_.fast, box.y, box.x)}}}};
  }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    Rotate kernel = kernel_;
    kernel.part = output.box;
    kernel.from = {0, kernel.slow.length};
    work.run(kernel, {inputs[0], inputs[0]}, {output});
  }

 private:
  Rotate kernel_;
};

/// About y or x, a slice of the result cuts aslant through the input. So this goes through the input's slices
/// in layers, asks of each layer just the band that is cut, and holds one slice over from part to part.
class TiltPlan : public Plan {
 public:
  TiltPlan(StackInfo output, const Rotate& kernel) : Plan(std::move(output)), kernel_(kernel) {}

  bool keepsPlaces() const override { return false; }
  GridMap mapToInput() const override { return mapOfRotation(kernel_); }

  Needs needs(const Box& box) const override {
    const Box widest = withFast(box, {0, kernel_.fast.length}).withZ({0, kernel_.slow.length});
    return {.scratch = {{widest.slice(0), output().type}}, .scanned = {{0, widest}}};
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const override {
    constexpr Index kThinnestLayer = 8;
    const Box& box = output.box;
    const Index thickness = std::max(kThinnestLayer, box.z.size());
    const Range reach = reachOfRotation(kernel_.slow, box.z, fastOf(box));
    for (Index z = reach.begin; z < reach.end; z += thickness) {
      turnLayer(work, Range{z, z + thickness}.within(reach), output);
    }
  }

 private:
  Range fastOf(const Box& box) const { return kernel_.axis == 2 ? box.y : box.x; }
  Box withFast(Box box, Range fast) const {
    (kernel_.axis == 2 ? box.y : box.x) = fast;
    return box;
  }

  /// A part of `box` that has every voxel whose lower slice is among `slices`. It may be empty.
  Box partFrom(Range slices, const Box& box) const {
    const Rotate::Position& depth = kernel_.slow;
    // What lies beyond an end of the stack goes with the slice at that end.
    const double low = slices.begin == 0 ? -HUGE_VAL : static_cast<double>(slices.begin) - 0.6;
    const double high = slices.end == depth.length ? HUGE_VAL : static_cast<double>(slices.end) + 0.1;
    const Range all = fastOf(box);
    const auto crossing = [&](double position, Index z) {
      const double index = std::ceil((position - depth.at(z, 0)) / depth.per_fast);
      return static_cast<Index>(
          std::clamp(index, static_cast<double>(all.begin), static_cast<double>(all.end)));
    };
    const auto [begin, end] = std::minmax({crossing(low, box.z.begin), crossing(low, box.z.end - 1),
                                           crossing(high, box.z.begin), crossing(high, box.z.end - 1)});
    return withFast(box, {begin, end});
  }

  void turnLayer(Workspace& work, Range layer, const Block& output) const {
    const Box band = partFrom(layer, output.box);
    if (band.voxels() == 0) return;
    const Range slices = Range{layer.begin, layer.end + 1}.within({0, kernel_.slow.length});
    const Box source = withFast(band, reachOfRotation(kernel_.fast, band.z, fastOf(band))).withZ(slices);
    std::optional<Block> before;
    work.scan({0, source}, [&](const Block& part) {
      const Range z = part.box.z;
      Rotate kernel = kernel_;
      kernel.from = Range{z.begin - 1, z.end == kernel.slow.length ? z.end : z.end - 1}.within(layer);
      kernel.part = partFrom(kernel.from, band);
      if (!kernel.from.empty() && kernel.part.voxels() > 0) {
        work.run(kernel, {before ? *before : part, part}, {output});
      }
      before = part.withZ({z.end - 1, z.end});
    });
  }

  Rotate kernel_;
};

/// The two axes that turn, and by how much.
struct Turn {
  Turn(int about, double degrees) : axis(about), slow(about == 0 ? 1 : 0), fast(about == 2 ? 1 : 2) {
    const double within_circle = std::fmod(degrees, 360);
    cosine = std::cos(within_circle * std::numbers::pi / 180);
    sine = std::sin(within_circle * std::numbers::pi / 180);
    if (std::abs(std::remainder(within_circle, 90)) > 1e-9) return;
    cosine = std::round(cosine);
    sine = std::round(sine);
  }

  int axis;
  int slow;
  int fast;
  double cosine = 1;
  double sine = 0;
};

std::unique_ptr<Plan> planRightAngle(const StackInfo& input, const Turn& turn) {
  Picks picks(input.shape);
  Pick& slow = picks.spatial(turn.slow);
  Pick& fast = picks.spatial(turn.fast);
  if (turn.sine != 0) std::swap(slow, fast);
  if (turn.sine > 0 || turn.cosine < 0) slow = slow.reversed();
  if (turn.sine < 0 || turn.cosine < 0) fast = fast.reversed();
  return planRearrangement(input, picks);
}

/// The sides of a voxel in the plane that turns, the shorter being 1. If either is unknown, both are 1.
Zyx<double> relativeSides(const StackInfo& stack, const Turn& turn) {
  const double slow = stack.calibration.spacing[turn.slow].value_or(0);
  const double fast = stack.calibration.spacing[turn.fast].value_or(0);
  Zyx<double> sides{1, 1, 1};
  if (slow > 0 && fast > 0) {
    sides[turn.slow] = slow / std::min(slow, fast);
    sides[turn.fast] = fast / std::min(slow, fast);
  }
  return sides;
}

/// Large enough for all of the turned stack, and with voxels that are square in the plane that turns.
StackInfo enlargedFor(const Turn& turn, StackInfo stack) {
  const Zyx<double> sides = relativeSides(stack, turn);
  Zyx<Index> size = stack.shape.size();
  const double slow = static_cast<double>(size[turn.slow]) * sides[turn.slow];
  const double fast = static_cast<double>(size[turn.fast]) * sides[turn.fast];
  size[turn.slow] = std::llround(std::abs(turn.cosine) * slow + std::abs(turn.sine) * fast);
  size[turn.fast] = std::llround(std::abs(turn.sine) * slow + std::abs(turn.cosine) * fast);
  stack.shape = {stack.shape.t, stack.shape.c, size.z, size.y, size.x};
  // An unknown spacing is less than any, so it makes both unknown.
  auto& spacing = stack.calibration.spacing;
  spacing[turn.slow] = spacing[turn.fast] = std::min(spacing[turn.slow], spacing[turn.fast]);
  return stack;
}

/// The centres of the two stacks lie on each other.
Rotate rotationBetween(const StackInfo& input, const StackInfo& output, const Turn& turn) {
  const Zyx<double> from = relativeSides(input, turn);
  const Zyx<double> to = relativeSides(output, turn);
  const auto centre = [](const StackInfo& stack, int axis) {
    return static_cast<double>(stack.shape.size()[axis] - 1) / 2;
  };
  const auto position = [&](int axis, double along_slow, double along_fast) {
    const double per_slow = along_slow * to[turn.slow] / from[axis];
    const double per_fast = along_fast * to[turn.fast] / from[axis];
    const double origin =
        centre(input, axis) - per_slow * centre(output, turn.slow) - per_fast * centre(output, turn.fast);
    return Rotate::Position{input.shape.size()[axis], origin, per_slow, per_fast};
  };
  return {.axis = turn.axis,
          .slow = position(turn.slow, turn.cosine, turn.sine),
          .fast = position(turn.fast, -turn.sine, turn.cosine)};
}

std::vector<std::string> rotationAxisNames() {
  return {"z", "y", "x"};
}

std::unique_ptr<Plan> planRotation(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const Turn turn(arguments.choice<int>("axis", rotationAxisNames()), arguments.get<double>("angle"));
  const bool enlarge = arguments.get<bool>("enlarge");
  if (turn.sine == 0 || (turn.cosine == 0 && enlarge)) return planRightAngle(input, turn);

  StackInfo output = enlarge ? enlargedFor(turn, input) : input;
  Rotate kernel = rotationBetween(input, output, turn);
  kernel.nearest = takesNearest(arguments, input);
  const bool objects = input.kind != StackKind::Intensity;
  kernel.fills = objects || arguments.has("fill");
  if (!objects && kernel.fills) kernel.fill = arguments.get<double>("fill");
  if (turn.axis == 0) return std::make_unique<RotateSlicesPlan>(std::move(output), kernel);
  return std::make_unique<TiltPlan>(std::move(output), kernel);
}

}  // namespace

Operation rotate() {
  return {
      .name = "rotate",
      .title = "Rotate",
      .group = "Geometry",
      .help =
          "Turns the stack about its centre, true to shape also where voxels are not cubes. Right angles "
          "only "
          "move voxels. Other angles interpolate linearly, or take the nearest voxel for masks and labels.",
      .other_names = {"Rotate 90 Degrees Left", "Rotate 90 Degrees Right", "TransformJ Rotate", "turn",
                      "tilt"},
      .presets = {{"Rotate 90 Degrees Right", {{"angle", "-90"}}}},
      .parameters =
          {{.name = "angle",
            .label = "Angle",
            .help = "In degrees, anticlockwise as in NumPy and SciPy, where ImageJ counts clockwise. About "
                    "y or x, that is as seen in the slices of reslice.",
            .default_text = "90",
            .slider = Interval{-180, 180}},
           {.name = "axis",
            .label = "About",
            .help = "The axis that stays. z turns each slice in its own plane.",
            .type = ParameterType::Choice,
            .default_text = "z",
            .choices = rotationAxisNames()},
           {.name = "enlarge",
            .label = "Enlarge to fit",
            .help = "The result holds all of the stack, and at other than right angles both axes that turn "
                    "get the finer of their spacings. Otherwise size and spacing stay, and corners are lost.",
            .type = ParameterType::Flag,
            .default_text = "true"},
           {.name = "fill",
            .label = "Fill",
            .help = "The value where the result lies outside the stack. Without it the edges repeat. Masks "
                    "and labels always get background there.",
            .grey_level = true},
           nearestParameter()},
      .any_type = true,
      .suggest =
          [](const StackInfo&) {
            return ArgumentTexts{{"fill", "0"}};
          },
      .plan = planRotation,
  };
}

}  // namespace lamina::steps
