// Each line here is run on several stacks by every_operation_test.cpp. It must suit a calibrated uint16 stack
// of 3 time points, 2 channels and at least 7 x 12 x 64 voxels (z, y, x). It may be refused for other stacks.

#include "tests/pipeline/examples.h"

#include <cmath>

#include "core/text.h"
#include "tests/pipeline/graphs.h"

namespace lamina::testing {
namespace {

// clang-format off
std::vector<Example> exampleTable() {
  return {
      {.steps = "gaussian sigma=2", .exact = false},
      {.steps = "gaussian sigma=0,0.5,2um", .exact = false},
      {"median radius=1"},
      {"median radius=0,2,2 shape=ball channels=1"},
      {"median radius=1,4,4 shape=ball"},
      {.steps = "mean radius=1,2,2", .exact = false},
      {.steps = "mean radius=2 shape=ball", .exact = false},
      {"minimum radius=0,3,3 shape=ball"},
      {"maximum radius=3,2,70"},
      {"open radius=1"},
      {"close radius=1,2,2 shape=ball"},
      {"top-hat radius=0,4,20"},
      {"subtract-background radius=4"},
      {"subtract-background radius=3um light=true"},
      {"subtract-background radius=50"},
      {"subtract-background radius=120 light=true"},
      {"remove-outliers radius=2 threshold=10"},
      {"remove-outliers radius=1 threshold=0 which=dark"},
      {.steps = "unsharp sigma=1 amount=1.5", .exact = false},
      {.steps = "dog sigma=1", .exact = false},
      {.steps = "dog sigma=1 channels=1", .exact = false},
      {.steps = "gradient sigma=1", .exact = false},
      {.steps = "gradient sigma=0,0,1", .exact = false},
      {.steps = "laplacian sigma=0,1,2", .exact = false},
      {.steps = "nl-means patch=0,5,5 search=0,2,2", .exact = false},
      {.steps = "nl-means relative=2 patch=3,7,3 search=1", .exact = false, .small_reach = false},
      {.steps = "clahe tile=16 clip=2", .small_reach = false},
      {"clahe tile=0,5,24 clip=4 own-range=true"},

      {"convert dtype=uint8 range=10,200"},
      {"convert dtype=int64"},
      {"convert dtype=float16 range=0,70"},
      {"math op=multiply value=1.5"},
      {"math op=subtract with=file:dark"},
      {"median as=clean | math op=abs-difference from=source with=clean:1"},
      {"clear area=ellipse:1,3+11,60 value=7"},
      {"flip axis=x | clear area=rectangle:1,3+9,40 positions=source"},
      {"clear area=polygon:-2,5+14.5,40+3,70.2;rectangle:0,0+2,2 side=inside mode=omit channels=1"},
      {"threshold value=100 | label | clear area=rectangle:2,30+9,50"},
      {"merge-channels with=file:twin"},
      {"merge-channels with=file:dark"},
      {.steps = "flat-field flat=flat dark=dark", .exact = false},
      {.steps = "flat-field flat=twin", .exact = false},
      {.steps = "bleach-correct axis=t", .exact = false},
      {.steps = "bleach-correct axis=z method=exponential background=5", .exact = false},

      {"crop t=1: c=-1 z=::-2"},
      {"crop z=1::3 y=2:-1 x=32:"},
      {"crop y=::-3 x=5:60:2"},
      {"bin factor=2"},
      {"bin factor=3,1,5"},
      {"threshold value=100 | bin factor=2,3,2"},
      {"resample scale=1.5,0.7,1.3"},
      {"resample spacing=isotropic"},
      {"threshold value=100 | resample scale=0.3,2,0.8"},
      {"flip axis=x"},
      {"flip axis=y channels=0"},
      {"flip axis=z"},
      {"rotate angle=90"},
      {"rotate angle=-90 axis=y"},
      {"rotate angle=90 axis=x"},
      {"rotate angle=33"},
      {"rotate angle=-160 axis=y fill=7"},
      {"rotate angle=70 axis=y enlarge=false"},
      {"rotate angle=12 axis=x"},
      {"threshold value=100 | rotate angle=-110 axis=x enlarge=false"},
      {"section turn=25 tilt=-40 roll=10 offset=1.5 fill=7"},
      {"section tilt=100 thickness=6 method=mean"},
      {"threshold value=100 | section turn=70 thickness=3"},
      {"reslice plane=xz"},
      {"median radius=1 | reslice plane=yz"},
      {"project method=max"},
      {.steps = "project method=std", .exact = false},
      {.steps = "project method=mean axis=t", .exact = false},
      {"project method=median"},
      {"project method=median axis=t"},
      {"project method=focus"},
      {"project method=focus radius=2 axis=t"},

      {.steps = "align axis=t reference=first channel=1", .exact = false, .small_reach = false},
      {.steps = "align axis=z", .exact = false, .small_reach = false},
      {.steps = "deconvolve psf=psf iterations=3", .exact = false, .small_reach = false},
      {.steps = "deconvolve psf=psf iterations=4 method=accelerated block=2,6,32", .exact = false, .small_reach = false},
      {.steps = "deconvolve microscope=confocal na=1.2 wavelength=500 index=1.33 iterations=2", .exact = false,
       .small_reach = false},

      {"threshold method=otsu"},
      {"threshold value=100 below=true"},
      {"threshold method=li"},
      {"threshold method=default"},
      {"local-threshold radius=1,3,40 offset=2.5"},
      {"local-threshold radius=0,2,0 below=true"},
      {.steps = "threshold value=100 | fill-holes", .small_reach = false},
      {"threshold value=100 | fill-holes per-slice=true"},
      {"threshold value=100 | label"},
      {"math op=subtract value=100 | label connectivity=4"},
      {"threshold value=100 below=true | distance"},
      {.steps = "threshold value=60 | split distance=2 depth=0.3", .small_reach = false},
      {.steps = "threshold value=60 | split distance=0,2,2", .small_reach = false},
      {.steps = "segment-nuclei diameter=6 sensitivity=3", .small_reach = false},
      {.steps = "segment-nuclei diameter=0,5,8 sensitivity=3", .small_reach = false},
      {"find-spots sigma=0,1,1"},

      {.steps = "threshold value=100 | filter-objects min-voxels=2 edges=drop", .small_reach = false},
      {"filter-objects where=mean_c1>50,centroid_x<40"},
      {"edit-objects delete=0,0,0;2,1,6,11,63 merge=2,1,0,1,2+2,1,3,4,5"},
      {.steps = "threshold value=150 | expand-labels distance=2,3,40", .small_reach = false},
      {"expand-labels distance=0.5um"},
      {"measure"},
  };
}
// clang-format on

Volume pointSpread(const Shape& input) {
  const Zyx<Index> radius{input.z > 1 ? 1 : 0, input.y > 1 ? 2 : 0, input.x > 1 ? 2 : 0};
  Volume psf(boxOf({2 * radius.z + 1, 2 * radius.y + 1, 2 * radius.x + 1}), SampleType::Float32);
  forEachVoxel(psf.box(), [&](Index z, Index y, Index x) {
    const double distance = std::hypot(z - radius.z, y - radius.y, x - radius.x);
    psf.set(z, y, x, std::exp(-distance * distance / 2));
  });
  return psf;
}

}  // namespace

io::Dataset exampleFile(const std::string& name, const StackInfo& input) {
  const Box plane = boxOf({1, input.shape.y, input.shape.x});
  const auto holding = [&](const auto&... contents) {
    return datasetOf(std::make_shared<MemorySource>(contents...), name);
  };
  if (name == "dark") return holding(Volume::random(plane, SampleType::UInt8, 1, {0, 20}));
  if (name == "flat") return holding(Volume::random(plane, SampleType::Float32, 2, {150, 250}));
  if (name == "psf") return holding(pointSpread(input.shape));
  if (name == "twin") return holding(input, std::uint64_t{3});
  throw std::logic_error("There is no example file called " + name);
}

std::vector<Example> examplesOf(const Operation& operation, const StackInfo& input) {
  std::vector<Example> examples = exampleTable();
  std::erase_if(examples, [&](const Example& example) {
    return split(trim(split(example.steps, '|').back()), ' ').front() != operation.name;
  });
  if (!examples.empty()) return examples;
  const ArgumentTexts suggested = operation.suggest != nullptr ? operation.suggest(input) : ArgumentTexts{};
  return {{.steps = formatStep({operation.name, suggested}), .exact = false}};
}

}  // namespace lamina::testing
