#pragma once

#include <filesystem>
#include <optional>

#include "core/box.h"

namespace lamina::cpu {

/// What this process could take now, within the machine's memory and the limit of each of its control groups.
/// The cached pages of files count as free. Nothing if the system does not say. `root` is the folder that
/// holds proc and sys.
std::optional<Index> freeMemoryBytes(const std::filesystem::path& root = "/");

/// Half of the usable memory, since the files' pages and other programs need the rest, and less if that is
/// not free.
Index defaultHostBudgetBytes();

}  // namespace lamina::cpu
