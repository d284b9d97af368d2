#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ops/backend.h"

// The one place that knows which back ends this build has.
namespace lamina::app {

enum class Device : std::uint8_t { Auto, Cpu, Cuda };

/// "auto", "cpu" or "cuda".
std::optional<Device> parseDevice(std::string_view name);

/// Starts CUDA, which takes a few tenths of a second. Throws DeviceError, which says why it cannot be used
/// and what to do about it.
std::shared_ptr<Backend> startGpu();

/// The cards that CUDA sees. None if it cannot be used.
int countGpus();
/// As startGpu(), on one of them. Only the calling thread may use the back end.
std::shared_ptr<Backend> startGpuNumber(int card);

/// Auto gives the GPU if it starts, and otherwise the CPU.
std::shared_ptr<Backend> startBackend(Device device);

/// What is known of CUDA here, whether or not it can be used, as names and values: the toolkit, the driver,
/// the cards.
std::vector<std::pair<std::string, std::string>> describeCuda();

}  // namespace lamina::app
