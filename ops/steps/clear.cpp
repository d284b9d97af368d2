#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/combine.h"
#include "ops/steps/area_text.h"
#include "ops/steps/convert.h"
#include "ops/steps/list.h"
#include "ops/steps/second_image.h"

namespace lamina::steps {
namespace {

StackInfo clearedInfo(StackInfo stack, double fill) {
  if (std::isnan(fill) && !isFloat(stack.type)) stack.type = SampleType::Float32;
  return stack;
}

class ClearPlan : public Plan {
 public:
  ClearPlan(const StackInfo& input, std::vector<SliceArea> areas, bool inside, double fill)
      : Plan(clearedInfo(input, fill)), areas_(std::move(areas)), inside_(inside), fill_(fill) {}

  std::vector<std::string> notes() const override {
    const Box slice = output().shape.volume(0, 0);
    if (std::ranges::any_of(areas_,
                            [&](const SliceArea& area) { return !pixelsWithin(area, slice).empty(); }))
      return {};
    return {concat("The area holds no pixel of the slice, so ", inside_ ? "nothing" : "all", " is cleared.")};
  }

  Needs needs(const Box& box) const override { return {.inputs = {{0, box}}, .scratch = {stencilFor(box)}}; }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    const Block stencil = work.scratch(stencilFor(output.box));
    work.upload(stencil, [&](Index /*z*/, const PlaneView& plane) { draw(output.box, plane); });
    const bool converts = inputs[0].type != output.type;
    if (converts) work.run(conversionTo(output.type), inputs, {output});
    work.run(FillMarked{fill_}, {converts ? output : inputs[0], pairedBlock(stencil, output.box.z)},
             {output});
  }

 private:
  static BlockShape stencilFor(const Box& box) { return {box.slice(box.z.begin), SampleType::UInt8}; }

  /// Marks what is cleared of the rows and columns of `box`.
  void draw(const Box& box, const PlaneView& plane) const {
    const auto mark = [&](const PixelRun& run, bool cleared) {
      std::fill_n(plane.row(run.y - box.y.begin) + (run.x.begin - box.x.begin), run.x.size(),
                  static_cast<std::byte>(cleared));
    };
    for (Index y = box.y.begin; y < box.y.end; ++y) mark({y, box.x}, !inside_);
    for (const SliceArea& area : areas_) {
      for (const PixelRun& run : pixelsWithin(area, box)) mark(run, inside_);
    }
  }

  std::vector<SliceArea> areas_;
  bool inside_;
  double fill_;
};

std::unique_ptr<Plan> planClear(const Arguments& arguments, std::span<const StackInfo> inputs) {
  const double fill = inputs[0].kind != StackKind::Intensity ? 0
                      : arguments.has("fill")                ? arguments.get<double>("fill")
                                                             : std::nan("");
  return std::make_unique<ClearPlan>(inputs[0], parseAreas(arguments.text("area")),
                                     arguments.text("side") == "inside", fill);
}

}  // namespace

Operation clear() {
  return {
      .name = "clear",
      .title = "Clear area",
      .group = "Intensity",
      .help =
          "Clears what lies outside or inside an area, in every slice. Masks and labels get background "
          "there.",
      .other_names = {"Clear Outside", "Fill", "mask with a region", "round core", "region of interest"},
      .presets = {{"Fill", {{"side", "inside"}}}, {"round core", {{"mode", "omit"}}}},
      .parameters =
          {{.name = "side",
            .label = "Clear",
            .help = "Which side of the outline is cleared. A pixel is inside if its middle is.",
            .type = ParameterType::Choice,
            .default_text = "outside",
            .choices = {"outside", "inside"}},
           {.name = "mode",
            .label = "Mode",
            .help = "fill gives the cleared voxels a value. omit makes them NaN, which thresholds, "
                    "histograms and "
                    "regions leave out, and so makes integers float32.",
            .type = ParameterType::Choice,
            .default_text = "fill",
            .choices = {"fill", "omit"}},
           {.name = "fill",
            .label = "Fill",
            .help = "The value of the cleared voxels.",
            .default_text = "0",
            .grey_level = true,
            .depends_on = "mode",
            .only_for = {"fill"}},
           {.name = "area",
            .label = "Area",
            .help =
                "rectangle:Y,X+Y,X or ellipse:Y,X+Y,X, from the top left corner to the bottom right one, or "
                "polygon:Y,X+Y,X+Y,X. The first pixel reaches from 0,0 to 1,1. A / adds a path to a polygon, "
                "such as a hole, and a ; adds an area.",
            .type = ParameterType::Text,
            .required = true,
            .spell = [](std::string_view text) { return formatAreas(parseAreas(text)); }}},
      .any_type = true,
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"area", concat("ellipse:0,0+", input.shape.y, ",", input.shape.x)}};
          },
      .plan = planClear,
  };
}

}  // namespace lamina::steps
