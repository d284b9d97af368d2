// The methods that both back ends share.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/components.h"
#include "ops/methods/distance.h"
#include "ops/methods/objects.h"
#include "ops/methods/peaks.h"

namespace lamina::gpu {

void run(Queue& queue, const LabelComponents& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(Queue& queue, const FillHoles& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(Queue& queue, const SpreadLabels& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(Queue& queue, const NonZero& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(Queue& queue, const Relabel& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(Queue& queue, const MeasureShapes& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0]);
}

void run(Queue& queue, const MeasureIntensities& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.inputs[1]);
}

void run(Queue& queue, const FindBasins& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0], launch.inputs[1], launch.outputs[0]);
}

void run(Queue& queue, const FindPits& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch.inputs[0]);
}

}  // namespace lamina::gpu
