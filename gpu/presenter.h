#pragma once

#include <memory>

#include "ops/presenter.h"

namespace lamina::gpu {

std::unique_ptr<Presenter> makePresenter();

}  // namespace lamina::gpu
