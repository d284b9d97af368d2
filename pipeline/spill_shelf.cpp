#include "pipeline/spill_shelf.h"

#include "pipeline/spill_file.h"

namespace lamina {

std::optional<SpilledResult> SpillShelf::find(const Node& node, Index t, Index c) {
  const auto found = std::ranges::find_if(results_, [&](const SpilledResult& result) {
    return result.node == node.key && result.t == t && result.c == c;
  });
  if (found == results_.end()) return std::nullopt;
  results_.splice(results_.end(), results_, found);
  return results_.back();
}

void SpillShelf::makeRoom() {
  // A few always stay, since a step that reads several in turn would otherwise remake them for each slab.
  constexpr std::size_t kFewest = 4;
  constexpr std::size_t kMost = 16;
  const auto crowds_the_disk = [this] {
    std::uintmax_t bytes = 0;
    for (const SpilledResult& result : results_) bytes += result.voxels->diskBytes();
    std::error_code unknown;
    return bytes > std::filesystem::space(scratchFolder(), unknown).available;
  };
  while (results_.size() >= kMost || (results_.size() > kFewest && crowds_the_disk())) results_.pop_front();
}

void SpillShelf::forget(const NodeKey& node) {
  results_.remove_if([&](const SpilledResult& result) { return result.node == node; });
}

}  // namespace lamina
