// One vectorised loop over each strip. Memory bounds them all.

#include "ops/kernels/combine.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {

void run(const Sharpen& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  visitKernelType(output.type, [&]<class T>(T) {
    forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
      std::array<float, Strip::kMostVoxels> values;
      vectorised([kernel, count = strip.voxels, in = strip.in<T>(launch.inputs[0]),
                  blurred = strip.in<float>(launch.inputs[1]), out = values.data()] {
        for (Index i = 0; i < count; ++i) out[i] = kernel.apply(in[i], blurred[i]);
      });
      narrow(values.data(), strip.voxels, output.type, strip.in(output));
    });
  });
}

void run(const ReplaceOutliers& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  visitKernelType(output.type, [&]<class T>(T) {
    forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
      vectorised([kernel, count = strip.voxels, in = strip.in<T>(launch.inputs[0]),
                  medians = strip.in<T>(launch.inputs[1]), out = strip.in<T>(output)] {
        for (Index i = 0; i < count; ++i) out[i] = kernel.apply(in[i], medians[i]);
      });
    });
  });
}

void run(const JoinTerms& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  const std::array<float, Strip::kMostVoxels> zeros{};
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    const auto term = [&](std::size_t index) {
      return index < launch.inputs.size() ? strip.in<const float>(launch.inputs[index]) : zeros.data();
    };
    vectorised([kernel, count = strip.voxels, first = term(0), second = term(1), third = term(2),
                out = strip.in<float>(output)] {
      for (Index i = 0; i < count; ++i) out[i] = kernel.apply(first[i], second[i], third[i]);
    });
  });
}

void run(const FillMarked& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& output = launch.outputs[0];
  visitSize(output.type, [&]<class T>(T) {
    const FillMarked::On<T> fill = kernel.on<T>(output.type);
    forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
      std::array<T, Strip::kMostVoxels> values;
      vectorised([fill, count = strip.voxels, in = strip.in<T>(launch.inputs[0]),
                  marks = strip.in<std::uint8_t>(launch.inputs[1]), out = values.data()] {
        for (Index i = 0; i < count; ++i) out[i] = fill.apply(in[i], marks[i]);
      });
      std::copy_n(values.data(), strip.voxels, strip.in<T>(output));
    });
  });
}

}  // namespace lamina::cpu
