#include "ops/steps/convert.h"
#include "ops/steps/list.h"
#include "ops/steps/second_image.h"

namespace lamina::steps {
namespace {

bool holdsAllOf(SampleType wide, SampleType narrow) {
  if (wide == narrow) return true;
  if (isFloat(wide)) return sampleBytes(wide) > sampleBytes(narrow);
  return !isFloat(narrow) && sampleBytes(wide) > sampleBytes(narrow) &&
         (!isUnsigned(wide) || isUnsigned(narrow));
}

/// The smallest type that holds every value of both, as NumPy chooses it, or else float64.
SampleType commonType(SampleType one, SampleType other) {
  const auto found = std::ranges::find_if(
      kSampleTypes, [&](SampleType type) { return holdsAllOf(type, one) && holdsAllOf(type, other); });
  return found != kSampleTypes.end() ? *found : SampleType::Float64;
}

StackInfo merged(const StackInfo& first, const StackInfo& second) {
  StackInfo output = first;
  output.shape.c += second.shape.c;
  output.type = commonType(first.type, second.type);
  if (first.kind != second.kind) output.kind = StackKind::Intensity;
  output.channels.resize(first.shape.c);
  for (Index c = 0; c < second.shape.c; ++c) {
    Channel channel = second.channel(c);
    // Two channels of one colour could not be told apart.
    if (std::ranges::count(output.channels, channel.colours, &Channel::colours) > 0) channel.colours.reset();
    output.channels.push_back(std::move(channel));
  }
  return output;
}

/// The channels that have the result's type already are borrowed.
class MergePlan : public Plan {
 public:
  MergePlan(const StackInfo& first, const StackInfo& second)
      : Plan(merged(first, second)), types_{first.type, second.type}, second_(second.shape) {
    const auto oneChannelOf = [](const Shape& shape) { return Shape{shape.t, 1, shape.z, shape.y, shape.x}; };
    checkPairs("with", oneChannelOf(second_), oneChannelOf(first.shape));
  }

  std::optional<InputBox> borrow(const Box& slice) const override {
    const InputBox source = sourceOf(slice);
    return types_.at(source.input) == output().type ? std::optional(source) : std::nullopt;
  }

  Needs needs(const Box& box) const override { return {.inputs = {sourceOf(box)}}; }

  void compute(Workspace& work, const std::vector<Block>& inputs, const Block& output) const override {
    work.run(conversionTo(output.type), {pairedBlock(inputs[0], output.box.z)}, {output});
  }

 private:
  InputBox sourceOf(Box box) const {
    const Index own_channels = output().shape.c - second_.c;
    if (box.c < own_channels) return {0, box};
    box.c -= own_channels;
    return {1, pairedBox(second_, box)};
  }

  std::array<SampleType, 2> types_;
  Shape second_;
};

}  // namespace

Operation mergeChannels() {
  return {
      .name = "merge-channels",
      .title = "Merge channels",
      .group = "Intensity",
      .help =
          "Appends the channels of another image, with their names and colours. If the types differ, the "
          "result "
          "has the smallest one that holds both, or else float64.",
      .other_names = {"Make Composite", "Add Channel", "combine", "concatenate"},
      .parameters = {{.name = "with",
                      .label = "Second image",
                      .help =
                          "The image to append. If it has one slice or time point, that one serves for all.",
                      .type = ParameterType::Image,
                      .required = true}},
      .any_type = true,
      .suggest =
          [](const StackInfo&) {
            return ArgumentTexts{{"with", "source"}};
          },
      .plan = [](const Arguments&, std::span<const StackInfo> inputs) -> std::unique_ptr<Plan> {
        return std::make_unique<MergePlan>(inputs[0], inputs[1]);
      },
  };
}

}  // namespace lamina::steps
