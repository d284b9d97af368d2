// The methods of segment-nuclei, which both back ends share.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/nuclei.h"

namespace lamina::gpu {

void run(Queue& queue, const ClampToRange& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch);
}

void run(Queue& queue, const KeepSummits& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch);
}

void run(Queue& queue, const MarkBackground& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch);
}

void run(Queue& queue, const WeighDistances& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::applyToThree(executor, kernel, launch);
}

void run(Queue& queue, const Steepness& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::run(executor, kernel, launch);
}

void run(Queue& queue, const RateOutlines& kernel, const Launch& launch) {
  Executor executor(queue, launch);
  methods::applyToThree(executor, kernel, launch);
}

}  // namespace lamina::gpu
