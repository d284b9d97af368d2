#include "gpu/probe.h"

#include "core/error.h"
#include "core/text.h"
#include "gpu/backend.h"

namespace lamina::gpu {
namespace {

__global__ void doNothing() {}

std::string formatVersion(int version) {
  return concat(version / 1000, ".", version % 1000 / 10);
}

/// The newest CUDA that the driver runs, or 0 if there is no driver.
int driverVersion() {
  int version = 0;
  return cudaDriverGetVersion(&version) == cudaSuccess ? version : 0;
}

std::string architectures() {
  std::vector<std::string> names;
  for (const int architecture : {__CUDA_ARCH_LIST__})
    names.push_back(concat(architecture / 100, ".", architecture % 100 / 10));
  return join(names, ", ");
}

/// What a block may have on the RTX cards of an architecture. A build for one of them keeps to that on any
/// card, so that it can be tested there.
int sharedBytesOf(int architecture) {
  if (architecture == 75) return 64 << 10;
  return architecture == 86 || architecture == 89 ? 99 << 10 : std::numeric_limits<int>::max();
}

[[noreturn]] void refuse(const std::string& reason) {
  cudaGetLastError();
  throw DeviceError(reason);
}

}  // namespace

int countCards() {
  int cards = 0;
  if (cudaGetDeviceCount(&cards) != cudaSuccess) cards = 0;
  cudaGetLastError();
  return cards;
}

Card openCard(int number) {
  if (driverVersion() == 0)
    refuse("No NVIDIA driver was found. If this machine has an NVIDIA card, install its driver.");

  int cards = 0;
  cudaError_t status = cudaGetDeviceCount(&cards);
  if (status == cudaErrorInsufficientDriver) {
    refuse(concat("The NVIDIA driver runs CUDA ", formatVersion(driverVersion()), ", and this build needs ",
                  formatVersion(CUDART_VERSION), ". Update the driver, or build with an older toolkit."));
  }
  if (status == cudaErrorNoDevice || (status == cudaSuccess && cards == 0)) {
    refuse(
        "The NVIDIA driver finds no card. Check nvidia-smi, and that CUDA_VISIBLE_DEVICES does not hide it.");
  }

  cudaDeviceProp card{};
  cudaFuncAttributes attributes{};
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&card, number);
  if (status == cudaSuccess) status = cudaSetDevice(number);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, doNothing);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    refuse(concat("This build has code for compute capability ", architectures(), ", and the ", card.name,
                  " has ", card.major, ".", card.minor,
                  ". Build with -DCMAKE_CUDA_ARCHITECTURES=", card.major, card.minor, "."));
  }
  if (status != cudaSuccess)
    refuse(concat("CUDA did not start: ", cudaGetErrorString(status), ". Check nvidia-smi."));

  const int built_for = attributes.ptxVersion;
  Card found{card.name,
             {card.multiProcessorCount, static_cast<int>(card.sharedMemPerBlockOptin), built_for >= 90}};
  if (built_for / 10 < card.major) {
    found.description += concat(", with code for ", built_for / 10, ".", built_for % 10);
    found.limits.shared_bytes = std::min(found.limits.shared_bytes, sharedBytesOf(built_for));
  }
  return found;
}

std::vector<std::pair<std::string, std::string>> describeSystem() {
  std::vector<std::pair<std::string, std::string>> facts = {
      {"CUDA toolkit", concat(formatVersion(CUDART_VERSION), ", for compute capability ", architectures())},
      {"NVIDIA driver", driverVersion() == 0 ? "not found" : "runs CUDA " + formatVersion(driverVersion())}};
  const int cards = countCards();
  for (int number = 0; number < cards; ++number) {
    cudaDeviceProp card{};
    if (cudaGetDeviceProperties(&card, number) != cudaSuccess) continue;
    facts.emplace_back(concat("Card ", number), concat(card.name, ", ", formatBytes(card.totalGlobalMem),
                                                       ", compute capability ", card.major, ".", card.minor));
  }
  cudaGetLastError();
  return facts;
}

}  // namespace lamina::gpu
