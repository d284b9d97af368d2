// The methods that both back ends share.

#include "cpu/executor.h"
#include "ops/methods/components.h"
#include "ops/methods/distance.h"
#include "ops/methods/objects.h"
#include "ops/methods/peaks.h"

namespace lamina::cpu {

void run(const LabelComponents& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(const FillHoles& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(const SpreadLabels& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(const NonZero& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(const Relabel& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.outputs[0]);
}

void run(const MeasureShapes& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0]);
}

void run(const MeasureIntensities& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.inputs[1]);
}

void run(const FindBasins& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0], launch.inputs[1], launch.outputs[0]);
}

void run(const FindPits& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch.inputs[0]);
}

}  // namespace lamina::cpu
