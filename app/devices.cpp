#include "app/devices.h"

#include "cpu/backend.h"
#ifdef LAMINA_HAS_CUDA
#include "gpu/backend.h"
#endif

namespace lamina::app {

std::optional<Device> parseDevice(std::string_view name) {
  if (name == "auto") return Device::Auto;
  if (name == "cpu") return Device::Cpu;
  if (name == "cuda") return Device::Cuda;
  return std::nullopt;
}

#ifdef LAMINA_HAS_CUDA

std::shared_ptr<Backend> startGpu() {
  return gpu::makeBackend();
}

int countGpus() {
  return gpu::countCards();
}

std::shared_ptr<Backend> startGpuNumber(int card) {
  return gpu::makeBackend(card);
}

std::vector<std::pair<std::string, std::string>> describeCuda() {
  return gpu::describeSystem();
}

#else

std::shared_ptr<Backend> startGpu() {
  throw DeviceError(
      "This build has no CUDA. Install the CUDA toolkit from https://developer.nvidia.com/cuda-downloads "
      "and build Lamina again.");
}

int countGpus() {
  return 0;
}

std::shared_ptr<Backend> startGpuNumber(int /*card*/) {
  return startGpu();
}

std::vector<std::pair<std::string, std::string>> describeCuda() {
  return {{"CUDA toolkit", "not in this build"}};
}

#endif

std::shared_ptr<Backend> startBackend(Device device) {
  if (device == Device::Cpu) return cpu::makeBackend();
  try {
    return startGpu();
  } catch (const DeviceError& error) {
    if (device == Device::Cuda) throw DeviceError(std::string("CUDA is not available. ") + error.what());
    return cpu::makeBackend();
  }
}

}  // namespace lamina::app
