#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/restoration/deconvolution_plan.h"
#include "ops/steps/list.h"
#include "ops/steps/sizes.h"

namespace lamina::steps {
namespace {

Parameter blockParameter() {
  return {
      .name = "block",
      .label = "Block size",
      .help =
          "Works on blocks of this size, such as 0,512,512, which overlap by the size of the PSF. 0 is a "
          "whole "
          "axis, or as much of it as fits in memory. On a test volume of beads and slabs, blocks changed no "
          "voxel by more than 1% of the range in up to 50 iterations.",
      .type = ParameterType::Size,
      .default_text = "0",
      .limits = {0, 1e6},
      .slider = Interval{0, 1024},
      .size_meaning = SizeMeaning::Extent};
}

std::vector<Parameter> deconvolutionParameters() {
  const std::vector<std::string> microscopes = {"widefield", "confocal"};
  return {{.name = "microscope",
           .label = "Microscope",
           .help = "The PSF is computed for this kind of microscope without aberrations, by the scalar Debye "
                   "integral. The "
                   "size of a voxel must be known.",
           .type = ParameterType::Choice,
           .default_text = "widefield",
           .choices = microscopes},
          {.name = "psf",
           .label = "PSF file",
           .help = "A measured point spread function, with the stack's voxel size and no background. Its "
                   "middle is the "
                   "voxel at half of its size, rounded down. It has one channel, or one for each of the "
                   "stack's. With one "
                   "slice it works slice by slice.",
           .type = ParameterType::File,
           .instead_of = "microscope"},
          {.name = "na",
           .label = "Numerical aperture",
           .help = "The objective's. Give na, wavelength and index, or a measured PSF as psf=FILE.",
           .required = true,
           .limits = {0.01, 2},
           .slider = Interval{0.1, 1.5},
           .depends_on = "microscope",
           .only_for = microscopes},
          {.name = "wavelength",
           .label = "Wavelength (nm)",
           .help = "That of the emitted light, in nanometres unless it has a unit. For another in each "
                   "channel, use one step for each, limited to its channel.",
           .required = true,
           .limits = {100, 2000},
           .slider = Interval{400, 750},
           .unit = Unit::Nanometre,
           .depends_on = "microscope",
           .only_for = microscopes},
          {.name = "index",
           .label = "Refractive index",
           .help = "That of the immersion medium: 1 for air, 1.33 for water, 1.515 for oil.",
           .required = true,
           .limits = {1, 2},
           .slider = Interval{1, 1.6},
           .depends_on = "microscope",
           .only_for = microscopes},
          {.name = "pinhole",
           .label = "Pinhole (AU)",
           .help = "Its diameter, in Airy units.",
           .default_text = "1",
           .limits = {0, 5},
           .depends_on = "microscope",
           .only_for = {"confocal"}},
          {.name = "iterations",
           .label = "Iterations",
           .help = "More give a sharper picture, and in the end a noisier one.",
           .type = ParameterType::Integer,
           .default_text = "20",
           .limits = {1, 10000},
           .slider = Interval{1, 100}},
          {.name = "method",
           .label = "Method",
           .help = "accelerated adds momentum: 20 of its iterations do about as much as 50 plain ones, and "
                   "30 as 100.",
           .type = ParameterType::Choice,
           .default_text = "plain",
           .choices = {"plain", "accelerated"}},
          blockParameter()};
}

void checkAperture(const Arguments& arguments) {
  if (!arguments.has("na") || arguments.get<double>("na") < arguments.get<double>("index")) return;
  throw UsageError(concat(
      "na=", arguments.get<double>("na"), " is not possible with index=", arguments.get<double>("index"),
      ". The numerical aperture must be below the refractive index of the immersion medium."));
}

/// The objective that such pixels are usually taken with.
ArgumentTexts suggestOptics(const StackInfo& input) {
  const Calibration& calibration = input.calibration;
  const std::optional<double> spacing = calibration.spacing.x;
  const double pixel_um =
      spacing && calibration.unit ? convertLength(*spacing, *calibration.unit, Unit::Micrometre) : 0;
  const auto [na, index] = pixel_um < 0.15  ? std::pair("1.4", "1.515")
                           : pixel_um < 0.3 ? std::pair("1.1", "1.33")
                           : pixel_um < 0.6 ? std::pair("0.75", "1")
                                            : std::pair("0.3", "1");
  return {
      {"na", na}, {"wavelength", "520"}, {"index", index}, {"iterations", "15"}, {"method", "accelerated"}};
}

std::unique_ptr<Plan> planDeconvolve(const Arguments& arguments, std::span<const StackInfo> inputs) {
  Deconvolution method{static_cast<int>(arguments.get<double>("iterations")),
                       arguments.get<std::string>("method") == "accelerated"};
  const Zyx<double> block = inPixels(blockParameter(), arguments, inputs[0]);
  for (int axis = 0; axis < 3; ++axis) method.block[axis] = static_cast<Index>(std::ceil(block[axis]));
  if (arguments.has("psf")) return planDeconvolution(inputs[0], method, inputs[1].shape);

  Optics optics{arguments.get<double>("na"), arguments.get<double>("wavelength") / 1000,
                arguments.get<double>("index")};
  if (arguments.has("pinhole")) optics.pinhole = arguments.get<double>("pinhole");
  return planDeconvolution(inputs[0], method, optics);
}

}  // namespace

Operation deconvolve() {
  return {
      .name = "deconvolve",
      .title = "Deconvolve",
      .group = "Restoration",
      .help =
          "Undoes the blur of a microscope by Richardson-Lucy, and gives float32. Edges repeat the nearest "
          "voxel, so opposite ones never mix. Negative values count as 0, and voxels that are NaN or "
          "infinite are filled in from their surroundings. Subtract a camera's offset first.",
      .other_names = {"Richardson-Lucy", "DeconvolutionLab2", "Iterative Deconvolve 3D", "Diffraction PSF 3D",
                      "PSF Generator", "deblur"},
      .parameters = deconvolutionParameters(),
      .check = checkAperture,
      .suggest = suggestOptics,
      .guess_note = "as guessed, and not read from the file. Show Info (I) may list your own.",
      .plan = planDeconvolve,
  };
}

}  // namespace lamina::steps
