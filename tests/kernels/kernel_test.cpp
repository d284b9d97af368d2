#include "tests/kernels/kernel_test.h"

namespace lamina::testing {

std::vector<Box> partsOfStack() {
  return {{0, 0, {0, 3}, {0, 7}, {0, 40}},     {0, 0, {8, 11}, {37, 45}, {288, 333}},
          {0, 0, {3, 8}, {11, 30}, {96, 231}}, {0, 0, {5, 6}, {0, 45}, {0, 333}},
          {0, 0, {0, 11}, {22, 23}, {0, 333}}, {0, 0, {0, 11}, {0, 45}, {160, 161}},
          {0, 0, {1, 10}, {1, 44}, {32, 320}}, {0, 0, {6, 7}, {21, 22}, {64, 65}}};
}

std::string describeZyx(const Size& size) {
  return concat("(", size.z, ", ", size.y, ", ", size.x, ")");
}

std::string describeCase(SampleType type, const Size& size) {
  return concat(nameOf(type), ", size ", describeZyx(size));
}

Volume awkwardVolume(const Box& box, SampleType type, std::uint64_t seed) {
  Volume volume = Volume::random(box, type, seed);
  const auto [lowest, highest] = limitsOf(type);
  volume.sprinkle({lowest, highest, 0, -0.0, 1, -1, 0.5, 2.5, 1e-40, kNan, -kNan, kInfinity, -kInfinity}, 0.1,
                  seed);
  return volume;
}

void KernelTest::launch(const Kernel& kernel, const std::vector<Block>& inputs,
                        const std::vector<Block>& outputs) const {
  backend().run(kernel, {inputs, outputs, pool(), Job{}});
  backend().finish();
}

Volume KernelTest::written(const BlockShape& shape, const std::function<void(const Block&)>& write) const {
  const Box& box = shape.box;
  Box padded = box;
  padded.x.end = box.x.begin + roundUp(box.x.size(), kColumnAlignment);
  const Box guarded{
      box.t, box.c, box.z.grown(1), box.y.grown(1), {box.x.begin, padded.x.end + kColumnAlignment}};
  const Block whole = poisonedBlock({guarded, shape.type});
  Block output = whole.withZ(box.z).withY(box.y);
  output.box.x = box.x;
  write(output);

  const Volume found = toVolume(whole);
  Volume allowed(guarded, shape.type);
  std::fill_n(allowed.plane(guarded.z.begin).data, allowed.bytes().size(), kPoison);
  allowed.paste(found.crop(padded));
  EXPECT_TRUE(sameVoxels(found, allowed)) << "The kernel wrote outside its output, " << describeBox(box);
  return found.crop(box);
}

Volume KernelTest::resultOf(const Kernel& kernel, const std::vector<Volume>& inputs,
                            const BlockShape& output) const {
  std::vector<Block> blocks;
  blocks.reserve(inputs.size());
  for (const Volume& input : inputs) blocks.push_back(toBlock(input));
  return written(output, [&](const Block& block) { launch(kernel, blocks, {block}); });
}

Block KernelTest::toScatteredBlock(const Volume& volume) const {
  const Box& box = volume.box();
  Box roomy = box.withZ({0, 2 * box.z.size()});
  roomy.x.end += 600;
  const Block room = poisonedBlock({roomy, volume.type()});
  Block block;
  for (Index z = box.z.begin; z < box.z.end; ++z) {
    const Index place = 2 * (box.z.end - 1 - z);
    Block slice = room.withZ({place, place + 1});
    slice.box = box.slice(z);
    if (z == box.z.begin) {
      block = slice;
    } else {
      block.append(slice);
    }
  }
  upload(backend(), volume, block);
  return block;
}

::testing::AssertionResult KernelTest::partsMatchWhole(const Kernel& kernel,
                                                       const std::vector<Volume>& inputs,
                                                       SampleType output_type, const Size& radius) const {
  const Volume whole = resultOf(kernel, inputs, {boxOf(kCutSize), output_type});
  for (const Box& part : partsOfStack()) {
    Box reached = Shape{1, 1, kCutSize.z, kCutSize.y, kCutSize.x}.grow(part, radius);
    reached.x.begin -= reached.x.begin % kColumnAlignment;
    // Each input has a box of its own, so every mix of whole and tight ones is tried.
    for (unsigned tight = 0; tight < 1U << inputs.size(); ++tight) {
      std::vector<Block> blocks;
      std::string boxes;
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        blocks.push_back((tight >> i & 1) != 0 ? toScatteredBlock(inputs[i].crop(reached))
                                               : toBlock(inputs[i]));
        boxes += concat(", input ", i, " holds ", describeBox(blocks[i].box));
      }
      const Volume found =
          written({part, output_type}, [&](const Block& block) { launch(kernel, blocks, {block}); });
      if (auto same = sameVoxels(found, whole.crop(part)); !same) return same << boxes;
    }
  }
  return ::testing::AssertionSuccess();
}

}  // namespace lamina::testing
