#pragma once

#include "ops/kernels/intensity.h"
#include "ops/plan.h"

namespace lamina::steps {

/// Of the finite values in each slice of a whole volume.
inline std::vector<FiniteSum> sumSlices(Workspace& work, const InputBox& volume) {
  std::vector<FiniteSum> sums(volume.box.z.size());
  work.scan(volume, [&](const Block& part) {
    work.run(SumSlices{std::span(sums).subspan(part.box.z.begin, part.box.z.size())}, {part}, {});
  });
  return sums;
}

/// Of the finite values in a whole volume. NaN if it has none.
inline double meanOfVolume(Workspace& work, const InputBox& volume) {
  FiniteSum total;
  for (const FiniteSum& slice : sumSlices(work, volume)) total.merge(slice);
  return total.mean();
}

}  // namespace lamina::steps
