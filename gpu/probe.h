#pragma once

#include <string>

#include "gpu/queue.h"

namespace lamina::gpu {

struct Card {
  std::string description{};
  CardLimits limits{};
};

/// Makes a card the calling thread's, and shows that it runs this build's code. Throws DeviceError, with the
/// reason and the remedy.
Card openCard(int number);

}  // namespace lamina::gpu
