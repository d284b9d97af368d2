#pragma once

#include <cstdint>

namespace lamina {

/// What a ray makes of the values on its way through a volume.
enum class RayMode : std::uint8_t {
  /// The greatest of each channel. The channels' colours add up.
  Maximum,
  /// Each gives off its colour and hides what is behind it, by an opacity curve.
  Translucent,
  /// The first that reaches a level, lit.
  Surface
};

}  // namespace lamina
