#pragma once

#include "ops/kernels/combine.h"
#include "ops/kernels/nuclei.h"
#include "ops/methods/executor.h"

// A few operations per voxel, which bytes bound.
namespace lamina::methods {

template <class Executor>
void run(Executor& executor, const ClampToRange kernel, const Launch& launch) {
  const auto values = executor.template view<float>(launch.inputs[0]);
  const auto output = executor.template view<float>(launch.outputs[0]);
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    const float value = values.at(z, y, x);
    output.at(z, y, x) = value > kernel.high ? kernel.high : value > kernel.low ? value : kernel.low;
  });
}

template <class Executor>
void run(Executor& executor, const KeepSummits /*kernel*/, const Launch& launch) {
  const auto values = executor.template view<float>(launch.inputs[0]);
  const auto maxima = executor.template view<float>(launch.inputs[1]);
  const auto output = executor.template view<float>(launch.outputs[0]);
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    const float value = values.at(z, y, x);
    output.at(z, y, x) = value == maxima.at(z, y, x) ? value : NAN;
  });
}

template <class Executor>
void run(Executor& executor, const MarkBackground kernel, const Launch& launch) {
  const auto values = executor.template view<float>(launch.inputs[0]);
  const auto peaks = executor.template view<float>(launch.inputs[1]);
  const auto brightest = executor.template view<float>(launch.inputs[2]);
  const auto output = executor.template view<std::uint8_t>(launch.outputs[0]);
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    output.at(z, y, x) =
        kernel.isInside(values.at(z, y, x), peaks.at(z, y, x), brightest.at(z, y, x)) ? 0 : 255;
  });
}

/// For a kernel that has apply() of three floats.
template <class Executor, class Description>
void applyToThree(Executor& executor, const Description kernel, const Launch& launch) {
  const auto first = executor.template view<float>(launch.inputs[0]);
  const auto second = executor.template view<float>(launch.inputs[1]);
  const auto third = executor.template view<float>(launch.inputs[2]);
  const auto output = executor.template view<float>(launch.outputs[0]);
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    output.at(z, y, x) = kernel.apply(first.at(z, y, x), second.at(z, y, x), third.at(z, y, x));
  });
}

template <class Executor>
void run(Executor& executor, const WeighDistances& kernel, const Launch& launch) {
  applyToThree(executor, kernel, launch);
}

template <class Executor>
void run(Executor& executor, const RateOutlines& kernel, const Launch& launch) {
  applyToThree(executor, kernel, launch);
}

template <class Executor>
void run(Executor& executor, const Steepness kernel, const Launch& launch) {
  const auto values = executor.template view<float>(launch.inputs[0]);
  const auto output = executor.template view<float>(launch.outputs[0]);
  const Zyx<float> half{kernel.unit.z / 2, kernel.unit.y / 2, kernel.unit.x / 2};
  executor.forEach(output.box, [=] LAMINA_TASK(Index z, Index y, Index x) {
    output.at(z, y, x) =
        JoinTerms{true}.apply(half.z * (values.nearest(z + 1, y, x) - values.nearest(z - 1, y, x)),
                              half.y * (values.nearest(z, y + 1, x) - values.nearest(z, y - 1, x)),
                              half.x * (values.nearest(z, y, x + 1) - values.nearest(z, y, x - 1)));
  });
}

}  // namespace lamina::methods
