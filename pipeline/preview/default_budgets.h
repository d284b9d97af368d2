#pragma once

#include <map>
#include <mutex>
#include <string>

#include "ops/backend.h"

namespace lamina::preview {

/// The default budget of each device, as it was before any previewer had memory there. Asked later, a GPU
/// would leave out what the other stacks hold. Any thread may call it.
class DefaultBudgets {
 public:
  Index bytesOn(const Backend& backend) {
    const std::lock_guard lock(mutex_);
    Index& bytes = by_device_[backend.name()];
    if (bytes == 0) bytes = backend.defaultBudgetBytes();
    return bytes;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, Index> by_device_;
};

}  // namespace lamina::preview
