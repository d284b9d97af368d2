#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ops/backend.h"

namespace lamina::gpu {

/// Starts CUDA on the first card that it sees. Throws DeviceError, which says why that cannot be done and
/// what to do.
std::shared_ptr<Backend> makeBackend();

/// The toolkit, the driver and the cards, as names and values, as far as they can be found out.
std::vector<std::pair<std::string, std::string>> describeSystem();

}  // namespace lamina::gpu
