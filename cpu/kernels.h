#pragma once

#include "core/thread_pool.h"
#include "ops/backend.h"
#include "ops/kernels/kernel.h"

// One function for each kernel, defined in the file of its family under cpu/kernels. The work is done when it
// returns.
namespace lamina::cpu {

void run(const Arithmetic& kernel, const Launch& launch, ThreadPool& threads);
void run(const Convert& kernel, const Launch& launch, ThreadPool& threads);
void run(const Convolve& kernel, const Launch& launch, ThreadPool& threads);
void run(const CountBins& kernel, const Launch& launch, ThreadPool& threads);
void run(const CountValues& kernel, const Launch& launch, ThreadPool& threads);
void run(const FindRange& kernel, const Launch& launch, ThreadPool& threads);
void run(const FinishProjection& kernel, const Launch& launch, ThreadPool& threads);
void run(const FoldProjection& kernel, const Launch& launch, ThreadPool& threads);
void run(const Median& kernel, const Launch& launch, ThreadPool& threads);
void run(const Threshold& kernel, const Launch& launch, ThreadPool& threads);

}  // namespace lamina::cpu
