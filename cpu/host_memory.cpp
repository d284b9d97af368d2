#include "cpu/host_memory.h"

#include <cstdlib>
#include <fstream>
#include <vector>

#include "core/error.h"
#include "core/text.h"
#include "cpu/host_budget.h"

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

/// The number that follows the word `name` in a file, or with no name the one that it begins with.
std::optional<Index> numberAfter(std::string_view name, const std::filesystem::path& file) {
  std::ifstream words(file);
  std::string word;
  while (word != name && words >> word) {
  }
  return words >> word ? parseInteger(word) : std::nullopt;
}

struct ControlGroup {
  Index limit_bytes = 0;
  /// Without the cached pages of files.
  Index used_bytes = 0;
};

/// Those of this process's groups and their parents that limit its memory.
std::vector<ControlGroup> limitedControlGroups(const std::filesystem::path& root) {
  std::vector<ControlGroup> limited;
  const auto consider = [&limited](const std::filesystem::path& folder, bool unified) {
    // A group without a limit says "max".
    const auto limit = numberAfter("", folder / (unified ? "memory.max" : "memory.limit_in_bytes"));
    if (!limit) return;
    Index used = numberAfter("", folder / (unified ? "memory.current" : "memory.usage_in_bytes")).value_or(0);
    for (const char* cached : {"active_file", "inactive_file"})
      used -= numberAfter(concat(unified ? "" : "total_", cached), folder / "memory.stat").value_or(0);
    limited.push_back({*limit, std::max<Index>(0, used)});
  };

  // A line is "ID:CONTROLLERS:PATH", and version 2 names no controllers.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const auto fields = split(line, ':');
    if (fields.size() != 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const bool unified = fields[1].empty();
    std::filesystem::path folder = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    consider(folder, unified);
    for (const auto& group : std::filesystem::path(fields[2]).relative_path())
      consider(folder /= group, unified);
  }
  return limited;
}

}  // namespace

HostBuffer::HostBuffer(Index bytes)
    : bytes_(bytes),
      alignment_(static_cast<std::align_val_t>(bytes < kHugePageBytes ? kCacheLineBytes : kHugePageBytes)),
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

void HostBuffer::discard() {
#ifdef MADV_DONTNEED
  if (bytes_ >= kHugePageBytes) madvise(data_, bytes_ - bytes_ % sysconf(_SC_PAGESIZE), MADV_DONTNEED);
#endif
}

std::optional<Index> controlGroupLimitBytes(const std::filesystem::path& root) {
  std::optional<Index> least;
  for (const ControlGroup& group : limitedControlGroups(root))
    least = std::min(least.value_or(group.limit_bytes), group.limit_bytes);
  return least;
}

std::optional<Index> freeMemoryBytes(const std::filesystem::path& root) {
  std::optional<Index> least = numberAfter("MemAvailable:", root / "proc/meminfo");
  if (least) *least *= 1024;
  for (const ControlGroup& group : limitedControlGroups(root)) {
    const Index free_bytes = std::max<Index>(0, group.limit_bytes - group.used_bytes);
    least = std::min(least.value_or(free_bytes), free_bytes);
  }
  return least;
}

Index defaultHostBudgetBytes() {
  constexpr Index kLeastBytes = Index{64} << 20;
  const Index usable_bytes = usableMemoryBytes();
  return std::min(usable_bytes / 2, std::max(kLeastBytes, freeMemoryBytes().value_or(usable_bytes) / 4 * 3));
}

Index usableMemoryBytes() {
  const Index physical_bytes = physicalMemoryBytes();
  return std::min({physical_bytes, controlGroupLimitBytes().value_or(physical_bytes),
                   slurmGrantBytes().value_or(physical_bytes)});
}

}  // namespace lamina::cpu
