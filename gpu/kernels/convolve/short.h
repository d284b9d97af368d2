#pragma once

#include "gpu/queue.h"
#include "ops/kernels/convolve.h"

// Faster passes for short filters, which give the same bits as the general ones. Each queues its work, or
// says that the filter is not for it. They pad weights with zeros, which is harmless only if `input` is
// `finite`.
namespace lamina::gpu {

/// Calls `function` with values of the types of `input` and `output`, of which one is float32 unless they are
/// equal.
template <class Function>
void visitTypePair(const Block& input, const Block& output, const Function& function) {
  visitKernelType(input.type == SampleType::Float32 ? output.type : input.type, [&]<class T>(T) {
    if (input.type == output.type) return function(T{}, T{});
    if (input.type == SampleType::Float32) return function(float{}, T{});
    function(T{}, float{});
  });
}

/// Along z, to float32.
bool tryShortFilterZ(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                     const Block& output);
/// Along y and then x.
bool tryShortFilterYx(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                      const Block& output);
/// The same, for radii that tryShortFilterYx() leaves.
bool tryBandFilterYx(Queue& queue, const Convolve& kernel, const Block& input, bool finite,
                     const Block& output);

}  // namespace lamina::gpu
