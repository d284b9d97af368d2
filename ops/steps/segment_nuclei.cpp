#include "core/error.h"
#include "core/text.h"
#include "ops/nuclei/nuclei_plan.h"
#include "ops/segmentation/voxel_size.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

constexpr double kUsualNucleusPixels = 20;

Parameter nucleusDiameterParameter() {
  return {.name = "diameter",
          .label = "Diameter",
          .help =
              "Of a usual nucleus, to within about a quarter. One number of pixels is its width along x, and "
              "it is taken to be round in the stack's own units. Give z,y,x for flat nuclei, or 0 for z to "
              "work slice by slice.",
          .type = ParameterType::Size,
          .default_text = formatNumber(kUsualNucleusPixels),
          .limits = {0, 2000},
          .slider = Interval{4, 150}};
}

void checkNucleusDiameter(const Arguments& arguments) {
  const auto& size = arguments.get<Size>("diameter");
  if (size.lengths.y == 0 || size.lengths.x == 0)
    throw UsageError(concat("diameter=", formatSize(size), " is 0 in y or x. Only its z may be 0."));
}

std::unique_ptr<Plan> planSegmentNuclei(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const StackInfo& input = inputs[0];
  const auto& size = arguments.get<Size>("diameter");
  Zyx<double> diameter = inPixels(nucleusDiameterParameter(), arguments, input);
  std::vector<std::string> notes;
  if (!size.unit && size.lengths.z == size.lengths.x && size.lengths.y == size.lengths.x) {
    const VoxelSize voxel(input);
    for (const int axis : voxel.axes) diameter[axis] *= voxel.spacing.x / voxel.spacing[axis];
    notes = voxel.notes;
  }
  // Whatever can be seen at all takes up one voxel.
  for (int axis = 0; axis < 3; ++axis) {
    if (diameter[axis] > 0)
      diameter[axis] = std::clamp(diameter[axis], 1.0, nucleusDiameterParameter().limits.high);
  }
  return nuclei::planNuclei(input,
                            {.diameter = diameter,
                             .sensitivity = arguments.get<double>("sensitivity"),
                             .outline = arguments.get<double>("outline"),
                             .splitting = arguments.get<double>("splitting")},
                            std::move(notes));
}

/// That of a mammalian nucleus, where the stack resolves one well and has room for several.
ArgumentTexts suggestNucleusDiameter(const StackInfo& input) {
  constexpr double kUsualMicrometres = 10;
  const auto& [z, y, x] = input.calibration.spacing;
  if (const std::optional<Unit> unit = input.calibration.unit; unit && x && y && (z || input.shape.z == 1)) {
    const double pixels = convertLength(kUsualMicrometres, Unit::Micrometre, *unit) / *x;
    if (pixels >= kUsualNucleusPixels && pixels <= std::min(400.0, static_cast<double>(input.shape.x) / 4)) {
      return {{"diameter", concat(kUsualMicrometres, "um")}};
    }
  }
  return {};
}

}  // namespace

Operation segmentNuclei() {
  return {
      .name = "segment-nuclei",
      .title = "Segment nuclei",
      .group = "Segmentation",
      .help =
          "Labels bright, roundish objects in a grey image. It removes the background, outlines each "
          "nucleus by its own brightness, parts those that touch, and drops what is tiny or has no clear "
          "edge.",
      .other_names = {"count nuclei", "count cells", "3D Nuclei Segmentation", "IdentifyPrimaryObjects",
                      "Voronoi-Otsu labeling", "DAPI"},
      .parameters =
          {nucleusDiameterParameter(),
           {.name = "sensitivity",
            .label = "Sensitivity",
            .help = "Raise it if faint nuclei are missed, and lower it if background is labelled.",
            .default_text = "1",
            .limits = {0.1, 10},
            .slider = Interval{0.25, 4}},
           {.name = "outline",
            .label = "Outline level",
            .help = "Where an outline lies, from the background (0) to the brightest part of its "
                    "nucleus (1). Raise it for tighter outlines: 0.5 suits an even stain.",
            .default_text = "0.3",
            .limits = {0, 0.9},
            .slider = Interval{0.1, 0.8}},
           {.name = "splitting",
            .label = "Splitting",
            .help = "Raise it if touching nuclei stay together, and lower it if single ones fall apart.",
            .default_text = "1",
            .limits = {0.1, 10},
            .slider = Interval{0.25, 4}}},
      .check = checkNucleusDiameter,
      .suggest = suggestNucleusDiameter,
      .plan = planSegmentNuclei,
  };
}

}  // namespace lamina::steps
