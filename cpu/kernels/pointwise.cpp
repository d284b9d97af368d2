// Strips are widened to double, changed and narrowed again, all within the first-level cache. Memory bounds
// everything but powers and logarithms.

#include "ops/kernels/pointwise.h"
#include "cpu/simd/instruction_set.h"
#include "cpu/simd/samples.h"
#include "cpu/strips.h"

namespace lamina::cpu {
namespace {

/// The operator is a constant, so that the switch within apply() is gone from the loop.
template <Operator kOp>
void combineAs(double* values, const double* others, Index count) {
  vectorised([=] {
    for (Index i = 0; i < count; ++i) values[i] = Arithmetic{kOp}.apply(values[i], others[i]);
  });
}

constexpr auto kCombiners = []<std::size_t... kOps>(std::index_sequence<kOps...>) {
  return std::array{&combineAs<static_cast<Operator>(kOps)>...};
}
(std::make_index_sequence<static_cast<std::size_t>(Operator::Invert) + 1>());

}  // namespace

void run(const Arithmetic& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  // The inverse of a double is its negative, while that of an unsigned integer counts down from its maximum.
  const double inverse_of_zero =
      kernel.op == Operator::Invert && isUnsigned(input.type) ? limitsOf(input.type).high : 0;
  StripValues operands;
  operands.fill(kernel.operand);

  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    StripValues values;
    StripValues others;
    widen(strip.in(input), input.type, strip.voxels, values.data());
    const bool paired = launch.inputs.size() > 1;
    if (paired) widen(strip.in(launch.inputs[1]), launch.inputs[1].type, strip.voxels, others.data());
    kCombiners[static_cast<std::size_t>(kernel.op)](values.data(), (paired ? others : operands).data(),
                                                    strip.voxels);
    if (inverse_of_zero != 0) {
      others.fill(inverse_of_zero);
      combineAs<Operator::Add>(values.data(), others.data(), strip.voxels);
    }
    narrow(values.data(), strip.voxels, output.type, strip.in(output));
  });
}

void run(const Convert& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
    StripValues values;
    widen(strip.in(input), input.type, strip.voxels, values.data());
    vectorised([kernel, count = strip.voxels, real = values.data()] {
      for (Index i = 0; i < count; ++i) real[i] = kernel.apply<double>(real[i]);
    });
    narrow(values.data(), strip.voxels, output.type, strip.in(output));
  });
}

void run(const Threshold& kernel, const Launch& launch, ThreadPool& threads) {
  const Block& input = launch.inputs[0];
  const Block& output = launch.outputs[0];
  visitKernelType(input.type, [&]<class T>(T) {
    forEachStrip(threads, launch.job, output.box, [&](const Strip& strip) {
      vectorised(
          [kernel, count = strip.voxels, in = strip.in<T>(input), out = strip.in<std::uint8_t>(output)] {
            for (Index i = 0; i < count; ++i) out[i] = kernel.apply(in[i]);
          });
    });
  });
}

}  // namespace lamina::cpu
