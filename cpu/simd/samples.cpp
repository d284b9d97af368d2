#include "cpu/simd/samples.h"

#include "core/saturate.h"
#include "cpu/simd/instruction_set.h"

namespace lamina::cpu {
namespace {

template <class Real>
void narrowFrom(const Real* values, Index count, SampleType type, std::byte* samples) {
  visitKernelType(type, [&]<class T>(T) {
    vectorised([=, out = reinterpret_cast<T*>(samples)] {
      for (Index i = 0; i < count; ++i) out[i] = saturate<T>(values[i]);
    });
  });
}

}  // namespace

void widen(const std::byte* samples, SampleType type, Index count, double* values) {
  visitType(type, [&]<class T>(T) {
    vectorised([=, in = reinterpret_cast<const T*>(samples)] {
      for (Index i = 0; i < count; ++i) values[i] = static_cast<double>(in[i]);
    });
  });
}

void narrow(const double* values, Index count, SampleType type, std::byte* samples) {
  narrowFrom(values, count, type, samples);
}

void narrow(const float* values, Index count, SampleType type, std::byte* samples) {
  narrowFrom(values, count, type, samples);
}

}  // namespace lamina::cpu
