#pragma once

#include <memory>

#include "core/thread_pool.h"
#include "ops/backend.h"

namespace lamina::cpu {

std::shared_ptr<Backend> makeBackend(int threads = availableCores());

}  // namespace lamina::cpu
