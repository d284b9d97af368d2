#pragma once

#include <functional>

#include "core/box.h"

namespace lamina {

/// For a plan's own work on the host, without inputs or outputs: calls `body` for 0 to count - 1 on the
/// threads that the back end keeps, and returns when all have ended.
struct HostLoop {
  Index count = 0;
  std::function<void(Index)> body{};
};

}  // namespace lamina
