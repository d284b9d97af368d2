#pragma once

#include <optional>

#include "core/calibration.h"

namespace lamina {

struct Length {
  double value = 0;
  /// Without one, it is in pixels of the stack.
  std::optional<Unit> unit{};

  bool operator==(const Length&) const = default;
};

/// "20 µm" or "100 px", both ways. A length is above 0.
std::string formatLength(const Length& length);
std::optional<Length> parseLength(std::string_view text);

/// What is to be written over a picture.
struct Marks {
  bool scale_bar = false;
  /// Without one, a round length that suits the picture.
  std::optional<Length> bar_length{};
  bool colour_bar = false;
  bool time_stamp = false;
  /// The names of channels, and in a sweep the depth or the angle.
  bool captions = false;

  bool operator==(const Marks&) const = default;
};

}  // namespace lamina
