#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "ops/backend.h"

namespace lamina::gpu {

/// None if there is no driver.
int countCards();

/// Starts CUDA on a card, and makes it the calling thread's. Other threads have the first card, so they can
/// use only that one's back end. Throws DeviceError, which says why it cannot be done and what to do.
std::shared_ptr<Backend> makeBackend(int card = 0);

/// The toolkit, the driver and the cards, as names and values, as far as they can be found out.
std::vector<std::pair<std::string, std::string>> describeSystem();

}  // namespace lamina::gpu
