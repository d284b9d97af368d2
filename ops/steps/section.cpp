#include "ops/steps/section.h"

#include <cmath>

#include "ops/kernels/section.h"
#include "ops/plan.h"
#include "ops/segmentation/voxel_size.h"
#include "ops/steps/interpolation.h"
#include "ops/steps/list.h"

namespace lamina::steps {
namespace {

class SectionPlan : public Plan {
 public:
  SectionPlan(StackInfo output, const Section& kernel) : Plan(std::move(output)), kernel_(kernel) {}

  bool keepsPlaces() const override { return false; }
  GridMap mapToInput() const override {
    const auto samples = static_cast<double>(kernel_.samples);
    GridMap map;
    for (int axis = 0; axis < 3; ++axis) {
      map.factors.at(GridMap::Z + axis) = {0, 0, kernel_.per_sample[axis] * samples, kernel_.per_row[axis],
                                           kernel_.per_column[axis]};
      map.origin.at(GridMap::Z + axis) = kernel_.origin[axis] + kernel_.per_sample[axis] * (samples - 1) / 2;
    }
    if (kernel_.samples > 1) map.nominal_along = GridMap::Z;
    return map;
  }

  Needs needs(const Box& box) const override {
    const Box source = sourceOf(box);
    Needs needs{.scratch = {{source.slice(0), output().type}}, .scanned = {{0, source}}};
    if (kernel_.samples > 1)
      needs.scratch.push_back(stateFor({box.t, box.c, box.z, {0, bandRows(box)}, box.x}));
    return needs;
  }

  void compute(Workspace& work, const std::vector<Block>& /*inputs*/, const Block& output) const override {
    const Index rows = bandRows(output.box);
    for (Index y = output.box.y.begin; y < output.box.y.end; y += rows)
      cutBand(work, output.withY(Range{y, y + rows}.within(output.box.y)));
  }

 private:
  /// A slab is cut in bands, so that its sums take no more than twice the memory of its result.
  Index bandRows(const Box& box) const {
    return kernel_.samples == 1 ? box.y.size() : divideUp(box.y.size(), 8 / sampleBytes(output().type));
  }

  void cutBand(Workspace& work, const Block& output) const {
    const Box source = sourceOf(output.box);
    std::vector<Block> outputs{output};
    if (kernel_.samples > 1) outputs.push_back(work.scratch(stateFor(output.box)));
    std::optional<Block> before;
    work.scan({0, source}, [&](const Block& part) {
      const Range z = part.box.z;
      Section kernel = kernel_;
      kernel.first = !before;
      kernel.from = Range{z.begin - 1, z.end == source.z.end ? z.end : z.end - 1}.within(source.z);
      work.run(kernel, {before ? *before : part, part}, outputs);
      before = part.withZ({z.end - 1, z.end});
    });
  }

  static BlockShape stateFor(const Box& box) { return {box.withZ({0, 2}), SampleType::Float64}; }

  /// Positions are extreme in the corners.
  Range reachOf(const Box& box, int axis) const {
    Interval reach{HUGE_VAL, -HUGE_VAL};
    for (const Index y : {box.y.begin, box.y.end - 1}) {
      for (const Index x : {box.x.begin, box.x.end - 1}) {
        for (const Index sample : {Index{0}, kernel_.samples - 1}) {
          const double at = kernel_.position(axis, y, x, sample);
          reach = {std::min(reach.low, at), std::max(reach.high, at)};
        }
      }
    }
    const Index length = kernel_.size[axis];
    return {Straddle::of(reach.low, length, false).lower, Straddle::of(reach.high, length, false).upper + 1};
  }

  Box sourceOf(const Box& box) const {
    // Whole slices stay in the cache while the plane turns.
    const auto widened = [&](int axis) {
      const Range reach = reachOf(box, axis);
      return 2 * reach.size() > kernel_.size[axis] ? Range{0, kernel_.size[axis]} : reach;
    };
    const Range columns = widened(2);
    return {box.t, box.c, reachOf(box, 0), widened(1), columns};
  }

  Section kernel_;
};

std::vector<std::string> slabMethodNames() {
  return {"max", "min", "mean"};
}

Section sectionOn(const SectionGrid& grid, double offset, double thickness) {
  Section kernel{.size = grid.stack.size};
  kernel.samples = std::max<Index>(1, std::llround(thickness / grid.pixel));
  // Samples that cannot lie within the stack are left out, as many on either side as can be.
  const double middle = static_cast<double>(kernel.samples - 1) / 2;
  const double reach = grid.stack.extentAlong(grid.basis.ahead) / 2 + grid.pixel;
  const double forward = grid.basis.ahead.z < 0 ? -grid.pixel : grid.pixel;
  const double nearest_centre = middle - offset / forward;
  const double first = std::clamp(std::floor(nearest_centre - reach / grid.pixel), 0.0, 2 * middle);
  const double last = std::clamp(std::ceil(nearest_centre + reach / grid.pixel), first, 2 * middle);
  kernel.samples = static_cast<Index>(last - first) + 1;
  kernel.origin = grid.pointAt(offset + (first - middle) * forward, 0, 0);
  for (int axis = 0; axis < 3; ++axis) {
    kernel.per_row[axis] = grid.basis.down[axis] * grid.pixel / grid.stack.sides[axis];
    kernel.per_column[axis] = grid.basis.right[axis] * grid.pixel / grid.stack.sides[axis];
    kernel.per_sample[axis] = grid.basis.ahead[axis] * forward / grid.stack.sides[axis];
  }
  return kernel;
}

std::unique_ptr<Plan> planSection(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const auto number = [&](const char* name) { return arguments.get<double>(name); };
  const SectionGrid grid(input, {number("turn"), number("tilt"), number("roll")});
  const bool objects = input.kind != StackKind::Intensity;
  Section kernel = sectionOn(grid, number("offset"), number("thickness"));
  kernel.nearest = takesNearest(arguments, input);
  if (!objects) {
    kernel.fold = arguments.choice<Fold>("method", slabMethodNames());
    kernel.fill = number("fill");
  }

  StackInfo output = input;
  output.shape = {input.shape.t, input.shape.c, 1, grid.rows, grid.columns};
  std::optional<double> spacing = grid.stack.shortest;
  if (spacing) *spacing *= grid.pixel;
  output.calibration.spacing = {spacing, spacing, spacing};
  return std::make_unique<SectionPlan>(std::move(output), kernel);
}

Parameter sectionAngle(const char* name, const char* label, const char* help) {
  return {.name = name, .label = label, .help = help, .default_text = "0", .slider = Interval{-180, 180}};
}

}  // namespace

Proportions::Proportions(const StackInfo& stack) : size(stack.shape.size()) {
  const VoxelSize voxel(stack);
  constexpr double kLongestSide = 1e6;
  for (int axis = 0; axis < 3; ++axis) {
    // Files round their spacings.
    if (voxel.proportions[axis] >= 1 + 1e-4) sides[axis] = std::min(kLongestSide, voxel.proportions[axis]);
  }
  if (voxel.calibrated) shortest = voxel.finest();
}

Vector Proportions::centre() const {
  const auto middle = [](Index length) { return static_cast<double>(length - 1) / 2; };
  return {middle(size.z), middle(size.y), middle(size.x)};
}

double Proportions::diagonal() const {
  return std::hypot(extentAlong({1, 0, 0}), extentAlong({0, 1, 0}), extentAlong({0, 0, 1}));
}

double Proportions::extentAlong(const Vector& direction) const {
  double extent = 0;
  for (int axis = 0; axis < 3; ++axis)
    extent += std::abs(direction[axis]) * sides[axis] * static_cast<double>(size[axis]);
  return extent;
}

double Proportions::distanceAlong(const Vector& direction, const Vector& point) const {
  double distance = 0;
  for (int axis = 0; axis < 3; ++axis)
    distance += direction[axis] * sides[axis] * (point[axis] - centre()[axis]);
  return distance;
}

SectionGrid::SectionGrid(const StackInfo& input, const Orientation& orientation)
    : stack(input), basis(orientation.basis()) {
  const auto longest = static_cast<double>(std::max({stack.size.z, stack.size.y, stack.size.x}));
  pixel = std::max(1.0, stack.diagonal() / std::max(8192.0, 4 * longest));
  rows = std::max<Index>(1, std::llround(stack.extentAlong(basis.down) / pixel));
  columns = std::max<Index>(1, std::llround(stack.extentAlong(basis.right) / pixel));
}

Vector SectionGrid::pointAt(double offset, double row, double column) const {
  const double down = (row - static_cast<double>(rows - 1) / 2) * pixel;
  const double right = (column - static_cast<double>(columns - 1) / 2) * pixel;
  Vector point = stack.centre();
  for (int axis = 0; axis < 3; ++axis) {
    point[axis] += (offset * basis.ahead[axis] + down * basis.down[axis] + right * basis.right[axis]) /
                   stack.sides[axis];
  }
  return point;
}

Vector SectionGrid::placeOf(const Vector& point) const {
  return {stack.distanceAlong(basis.ahead, point),
          stack.distanceAlong(basis.down, point) / pixel + static_cast<double>(rows - 1) / 2,
          stack.distanceAlong(basis.right, point) / pixel + static_cast<double>(columns - 1) / 2};
}

Operation section() {
  return {
      .name = "section",
      .title = "Oblique Section",
      .group = "Geometry",
      .help =
          "Cuts one plane or slab through the stack at any angle, true to shape. Its pixels are squares "
          "of a voxel's shortest side. It interpolates linearly, or takes the nearest voxel for masks and "
          "labels.",
      .other_names = {"oblique plane", "Dynamic Reslice", "Volume Viewer", "MPR", "slicer"},
      .parameters =
          {sectionAngle("turn", "Turn",
                        "In degrees, about the picture's vertical. At 90, z runs to the right."),
           sectionAngle("tilt", "Tilt", "Then about its horizontal. At 90, z runs downward."),
           sectionAngle("roll", "Roll", "Then within the plane, anticlockwise."),
           {.name = "offset",
            .label = "Offset",
            .help = "How far the plane lies beyond the stack's centre, in a voxel's shortest side.",
            .default_text = "0",
            .limits = {-1e9, 1e9},
            .slider = Interval{-256, 256}},
           {.name = "thickness",
            .label = "Thickness",
            .help = "Of the slab around the plane, in the same length.",
            .type = ParameterType::Integer,
            .default_text = "1",
            .limits = {1, 1e9},
            .slider = Interval{1, 100}},
           {.name = "method",
            .label = "Method",
            .help = "How a slab's samples within the stack are combined, without NaN. The mean is rounded to "
                    "the stack's type. Masks and labels always take max.",
            .type = ParameterType::Choice,
            .default_text = "max",
            .choices = slabMethodNames()},
           {.name = "fill",
            .label = "Fill",
            .help = "The value where the plane lies outside the stack. Masks and labels always get "
                    "background there.",
            .default_text = "0",
            .grey_level = true},
           nearestParameter()},
      .any_type = true,
      .suggest =
          [](const StackInfo&) {
            return ArgumentTexts{{"tilt", "30"}};
          },
      .plan = planSection,
  };
}

}  // namespace lamina::steps
