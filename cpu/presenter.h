#pragma once

#include <memory>

#include "core/thread_pool.h"
#include "ops/presenter.h"

namespace lamina::cpu {

/// Draws blocks that are in the host's memory.
std::unique_ptr<Presenter> makePresenter(std::shared_ptr<ThreadPool> threads);

}  // namespace lamina::cpu
