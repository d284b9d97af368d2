#include "cpu/host_memory.h"

#include <cstdlib>
#include <fstream>

#include "core/error.h"
#include "core/text.h"

#ifdef _WIN32
#define NOMINMAX
#include <windows.h>
#else
#include <sys/mman.h>
#include <unistd.h>
#endif

namespace lamina::cpu {
namespace {

constexpr Index kHugePageBytes = Index{2} << 20;

Index physicalMemoryBytes() {
#ifdef _WIN32
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  GlobalMemoryStatusEx(&status);
  return static_cast<Index>(status.ullTotalPhys);
#else
  return Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE);
#endif
}

/// Not every cluster puts its jobs in control groups. Some watch them instead, and kill what takes more than
/// this.
std::optional<Index> slurmGrantBytes() {
  const auto number = [](const char* variable) {
    const char* text = std::getenv(variable);
    return std::clamp<Index>(parseInteger(text != nullptr ? text : "").value_or(0), 0, Index{1} << 27);
  };
  Index mebibytes = number("SLURM_MEM_PER_NODE");
  if (mebibytes == 0) mebibytes = number("SLURM_MEM_PER_CPU") * number("SLURM_CPUS_ON_NODE");
  return mebibytes > 0 ? std::optional(std::min(mebibytes, Index{1} << 40) << 20) : std::nullopt;
}

}  // namespace

HostBuffer::HostBuffer(Index bytes)
    : alignment_(static_cast<std::align_val_t>(bytes < kHugePageBytes ? kCacheLineBytes : kHugePageBytes)),
      data_(::operator new(bytes, alignment_, std::nothrow)) {
  if (data_ == nullptr) {
    throw OutOfMemory(concat("The computer has no room for another ", formatBytes(bytes),
                             ". Close other programs, or lower --memory."));
  }
#ifdef MADV_HUGEPAGE
  // Faulting in small pages takes longer than most kernels do.
  if (bytes >= kHugePageBytes) madvise(data_, bytes, MADV_HUGEPAGE);
#endif
}

std::optional<Index> controlGroupLimitBytes(const std::filesystem::path& root) {
  std::optional<Index> least;
  const auto consider = [&least](const std::filesystem::path& file) {
    std::string word;
    std::ifstream(file) >> word;
    // A group without a limit says "max".
    const auto limit = parseInteger(word);
    if (limit && (!least || *limit < *least)) least = limit;
  };

  // A line is "ID:CONTROLLERS:PATH", and version 2 names no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const bool unified = fields[1].empty();
    const char* file = unified ? "memory.max" : "memory.limit_in_bytes";
    std::filesystem::path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    consider(folder / file);
    for (const auto& group : std::filesystem::path(fields[2]).relative_path()) {
      folder /= group;
      consider(folder / file);
    }
  }
  return least;
}

Index usableMemoryBytes() {
  const Index physical_bytes = physicalMemoryBytes();
  return std::min({physical_bytes, controlGroupLimitBytes().value_or(physical_bytes),
                   slurmGrantBytes().value_or(physical_bytes)});
}

}  // namespace lamina::cpu
