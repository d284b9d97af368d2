// A thread for each pixel of a section, and for each brick. Both gather through the first-level cache, which
// bounds them.
#include "gpu/kernels/launch.cuh"
#include "ops/kernels/bricks.h"
#include "ops/kernels/section.h"

namespace lamina::gpu {
namespace {

template <class T>
__global__ void cutSection(GridPart grid, Section kernel, StackView<const T> before,
                           StackView<const T> slices, StackView<T> output, StackView<double> state) {
  const Index y = output.box.y.begin + grid.thread().y;
  const Index x = output.box.x.begin + grid.thread().x;
  if (y < output.box.y.end && x < output.box.x.end) kernel.cut(y, x, before, slices, output, state);
}

template <class T>
__global__ void findBrickRanges(GridPart grid, FindBrickRanges kernel, StackView<const T> input,
                                StackView<float> output) {
  const Box& box = output.box;
  const Zyx<int> thread = grid.thread();
  const Zyx<Index> brick{box.z.begin + thread.z, box.y.begin + thread.y, box.x.begin / 2 + thread.x};
  if (brick.z < box.z.end && brick.y < box.y.end && 2 * brick.x < box.x.end)
    kernel.find(brick, input, output);
}

}  // namespace

void run(Queue& queue, const Section& kernel, const Launch& launch) {
  constexpr Index kOperationsPerSample = 200;
  queue.inBursts(
      launch.outputs[0], kOperationsPerSample * kernel.samples, launch.job, [&](const Block& part) {
        visitType(part.type, [&]<class T>(T) {
          launchKernel(queue.stream(), Grid::covering(part.box.size(), {16, 8}), cutSection<T>, kernel,
                       queue.view<const T>(launch.inputs[0]), queue.view<const T>(launch.inputs[1]),
                       queue.view<T>(part), queue.view<double>(launch.outputs.back()));
        });
      });
}

void run(Queue& queue, const FindBrickRanges& kernel, const Launch& launch) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  const Zyx<Index> size = output.box.size();
  const auto find = [&]<class T>(T) {
    launchKernel(queue.stream(), Grid::covering({size.z, size.y, size.x / 2}, {32, 4}), findBrickRanges<T>,
                 kernel, queue.view<const T>(input), queue.view<float>(output));
  };
  input.type == SampleType::UInt32 ? find(std::uint32_t{}) : visitKernelType(input.type, find);
}

}  // namespace lamina::gpu
