#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "ops/kernels/combine.h"
#include "ops/steps/areas.h"
#include "ops/steps/convert.h"
#include "ops/steps/list.h"
#include "ops/steps/second_image.h"

namespace lamina::steps {
namespace {

/// `fill` is NaN for voxels that are omitted.
class ClearPlan : public Plan {
 public:
  ClearPlan(const StackInfo& input, std::vector<SliceArea> areas, bool inside, double fill)
      : Plan(outputFor(input, fill)),
        input_type_(input.type),
        areas_(std::move(areas)),
        inside_(inside),
        fill_(fill) {}

  bool omitsVoxels() const override { return std::isnan(fill_); }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (output().type != input_type_ && !isKernelType(input_type_))
      notes.push_back(concat("The input was converted from ", nameOf(input_type_), " to float32."));
    const Box slice = output().shape.volume(0, 0);
    if (std::ranges::all_of(areas_, [&](const SliceArea& area) { return pixelsWithin(area, slice).empty(); }))
      notes.push_back(
          concat("The area holds no pixel of the slice, so ", inside_ ? "nothing" : "all", " is cleared."));
    return notes;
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
  static StackInfo outputFor(StackInfo stack, double fill) {
    if (std::isnan(fill) && !isFloat(stack.type)) stack.type = SampleType::Float32;
    return stack;
  }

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

  SampleType input_type_;
  std::vector<SliceArea> areas_;
  bool inside_;
  double fill_;
};

double fillFor(const Arguments& arguments, StackKind kind) {
  if (arguments.text("mode") == "omit") return kind == StackKind::Intensity ? std::nan("") : 0;
  const double value = arguments.get<double>("value");
  return kind == StackKind::Mask && value != 0 ? limitsOf(SampleType::UInt8).high : value;
}

std::unique_ptr<Plan> planClear(const Arguments& arguments, std::span<const StackInfo> inputs) {
  return std::make_unique<ClearPlan>(inputs[0], parseAreas(arguments.text("area")),
                                     arguments.text("side") == "inside", fillFor(arguments, inputs[0].kind));
}

Arguments followAreas(const Arguments& arguments, const Trail& trail, const Shape& /*shape*/,
                      std::vector<std::string>& /*notes*/) {
  if (arguments.text("positions") == "input") return arguments;
  Arguments followed = arguments;
  followed.values["area"] = formatAreas(areasFromSource(parseAreas(arguments.text("area")), trail));
  followed.values["positions"] = std::string("input");
  return followed;
}

ArgumentTexts anchorAreas(const Arguments& arguments, const Trail& trail) {
  if (arguments.text("positions") == "source") return {};
  return {{"area", formatAreas(areasToSource(parseAreas(arguments.text("area")), trail))},
          {"positions", "source"}};
}

std::vector<Parameter> clearParameters() {
  return {
      {.name = "side",
       .label = "Clear",
       .help = "Which side of the outline is cleared. A pixel is inside if its middle is.",
       .type = ParameterType::Choice,
       .default_text = "outside",
       .choices = {"outside", "inside"}},
      {.name = "mode",
       .label = "Mode",
       .help =
           "fill gives the cleared voxels a value. omit makes them NaN, or background in a mask or labels. "
           "Thresholds, histograms and regions leave NaN out. To hold it, integers become float32.",
       .type = ParameterType::Choice,
       .default_text = "fill",
       .choices = {"fill", "omit"}},
      {.name = "value",
       .label = "Value",
       .help = "What the cleared voxels get. In a mask, all but 0 is foreground.",
       .default_text = "0",
       .grey_level = true,
       .depends_on = "mode",
       .only_for = {"fill"}},
      {.name = "area",
       .label = "Area",
       .help = "rectangle:Y,X+Y,X or ellipse:Y,X+Y,X by two opposite corners, which round to whole numbers, "
               "or polygon:Y,X+Y,X+Y,X. So rectangle:0,0+1,1 is the first pixel. A / adds a path to a "
               "polygon, such as a hole, and a ; adds an area.",
       .type = ParameterType::Text,
       .required = true,
       .spell = [](std::string_view text) { return formatAreas(parseAreas(text)); }},
      {.name = "positions",
       .label = "Counted in",
       .help = "Whose pixels the area counts. Those of the source follow every crop, flip, bin, resample and "
               "half turn before this step.",
       .type = ParameterType::Choice,
       .default_text = "input",
       .choices = {"input", "source"}}};
}

}  // namespace

Operation clear() {
  return {
      .name = "clear",
      .title = "Clear area",
      .group = "Intensity",
      .help =
          "Clears what lies outside or inside an area, in every slice. Regions > Clear Outside takes the "
          "area from what you have drawn. An object that is cut in two keeps its one label.",
      .other_names = {"Clear Inside", "region of interest"},
      .presets = {{"Clear Inside", {{"side", "inside"}}}},
      .parameters = clearParameters(),
      .any_type = true,
      .suggest =
          [](const StackInfo& input) {
            return ArgumentTexts{{"area", concat("ellipse:0,0+", input.shape.y, ",", input.shape.x)}};
          },
      .follow = followAreas,
      .anchor = anchorAreas,
      .plan = planClear,
  };
}

}  // namespace lamina::steps
