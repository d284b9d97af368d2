// The methods of segment-nuclei, which both back ends share.

#include "ops/methods/nuclei.h"
#include "cpu/executor.h"

namespace lamina::cpu {

void run(const ClampToRange& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch);
}

void run(const KeepSummits& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch);
}

void run(const MarkBackground& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch);
}

void run(const WeighDistances& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::applyToThree(executor, kernel, launch);
}

void run(const Steepness& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::run(executor, kernel, launch);
}

void run(const RateOutlines& kernel, const Launch& launch, ThreadPool& threads) {
  Executor executor(launch, threads);
  methods::applyToThree(executor, kernel, launch);
}

}  // namespace lamina::cpu
