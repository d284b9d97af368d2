#pragma once

#include <map>
#include <memory>

#include "gpu/owners.h"

namespace lamina {
class SlabPool;
}

namespace lamina::gpu {

/// Transforms between grids and their spectra with cuFFT, which is loaded on first use. A plan is kept for
/// the next grid of its size, and borrows its work area from the pool for each call.
///
/// A spectrum is [z][y][x / 2 + 1] complex numbers. Neither direction scales. The calls only queue the work,
/// and throw OutOfMemory or DeviceError.
class FourierPlans {
 public:
  explicit FourierPlans(const Stream& stream);
  ~FourierPlans();
  FourierPlans(const FourierPlans&) = delete;
  FourierPlans& operator=(const FourierPlans&) = delete;

  void forward(const Block& grid, const Block& spectrum, SlabPool& pool);
  /// It ruins the spectrum.
  void inverse(const Block& spectrum, const Block& grid, SlabPool& pool);

 private:
  class Transform;
  const Transform& transformFor(const Zyx<Index>& size, bool inverse);

  const Stream& stream_;
  std::map<std::array<Index, 4>, std::unique_ptr<Transform>> transforms_;
};

}  // namespace lamina::gpu
