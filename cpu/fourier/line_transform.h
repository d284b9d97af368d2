#pragma once

#include <vector>

#include "core/box.h"

namespace lamina::cpu {

/// A transform works on bundles: complex numbers that go through it side by side, as their real parts and
/// then their imaginary parts.
inline constexpr Index kBundleLanes = 16;
inline constexpr Index kBundleFloats = 2 * kBundleLanes;

/// Lines of bundles that lie side by side: bundle i of line n is at i * step_floats + n * kBundleFloats.
struct BundleLines {
  float* first = nullptr;
  Index step_floats = kBundleFloats;

  float* at(Index bundle) const { return first + bundle * step_floats; }
};

/// The Fourier transform of lines whose length has no prime factor above 5. It does not scale, and its result
/// is the same with every instruction set. Threads may share it.
class LineTransform {
 public:
  enum class Direction : std::uint8_t { Forward, Inverse };

  /// It splits each of `parts` transforms into `radix` shorter ones, of length `rest`.
  struct Stage {
    int radix = 1;
    Index parts = 1;
    Index rest = 1;
    /// For each index below `rest`, the real and the imaginary part of `radix` factors.
    std::vector<float> twiddles{};
  };

  static constexpr Index kScratchCopies = 2;

  explicit LineTransform(Index length);

  /// `to` may be `from`. `scratch` has room for kScratchCopies of the lines.
  void run(Direction direction, BundleLines from, BundleLines to, Index lines, float* scratch) const;

 private:
  Index length_;
  std::vector<Stage> stages_;
};

}  // namespace lamina::cpu
