#include "cpu/padded_row.h"

#include "cpu/simd/instruction_set.h"

namespace lamina::cpu {

void readPaddedRow(const Block& block, Index z, Index y, Range columns, float* values) {
  const Range held = columns.within(block.box.x);
  float* const first = values + (held.begin - columns.begin);
  const Index count = held.size();
  visitKernelType(block.type, [&]<class T>(T) {
    vectorised([=, samples = &block.hostView<const T>().nearest(z, y, held.begin)] {
      for (Index i = 0; i < count; ++i) first[i] = samples[i];
    });
  });
  std::fill(values, first, first[0]);
  std::fill(first + count, values + columns.size(), first[count - 1]);
}

}  // namespace lamina::cpu
