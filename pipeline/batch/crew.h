#pragma once

#include <functional>
#include <memory>

#include "ops/backend.h"
#include "pipeline/batch/progress.h"
#include "pipeline/batch/report.h"

namespace lamina::batch {

/// It is called on the thread that will use the back end. Throws DeviceError.
using Starter = std::function<std::shared_ptr<Backend>()>;

/// The devices of one machine.
struct Crew {
  /// Each gets a thread, which takes the next item whenever it is free.
  std::vector<Starter> cards{};
  /// It does the items that a card fails at or has no room for, and all once no card is left. If it is empty,
  /// those fail or stay pending.
  Starter processor{};
  /// For each device.
  std::optional<Index> memory_bytes{};
};

/// They are called from the crew's threads, one call at a time. An item is given by its place in the batch.
struct Observer {
  std::function<void(std::size_t)> started = [](std::size_t) {};
  std::function<void(const Progress&)> advanced = [](const Progress&) {};
  std::function<void(std::size_t, const Record&, const Progress&)> finished = [](std::size_t, const Record&,
                                                                                 const Progress&) {};
  std::function<void(const std::string&)> warned = [](const std::string&) {};
};

/// Does those of the items at `places` that are not done, and returns early once `stop` is requested. The
/// caller has prepared the folder, and holds a FolderLock. Throws Error if a record cannot be written, and
/// DeviceError if no device starts.
void runItems(const Batch& batch, const std::vector<std::size_t>& places, const Crew& crew,
              const Observer& observer = {}, const std::stop_token& stop = {});

/// Prepares and locks the folder, runs all items, and gathers what is done, also after a stop.
Report runBatch(const Batch& batch, const Crew& crew, const Observer& observer = {},
                const std::stop_token& stop = {});

}  // namespace lamina::batch
