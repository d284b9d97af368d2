#include "pipeline/slice_cache.h"

namespace lamina {

std::vector<SliceCache::Stretch> SliceCache::take(const SheafKey& key, Range z) {
  std::vector<Stretch> stretches;
  Index next = z.begin;
  for (auto at = index_.lower_bound({key, z.begin}); at != index_.end() && at->first.first == key; ++at) {
    const Block& slab = at->second->slab;
    const Range shared = slab.box.z.within(z);
    if (shared.empty()) break;
    if (next < shared.begin) stretches.push_back({{next, shared.begin}});
    stretches.push_back({shared, slab.withZ(shared)});
    entries_.splice(entries_.end(), entries_, at->second);
    next = shared.end;
  }
  if (next < z.end) stretches.push_back({{next, z.end}});
  return stretches;
}

bool SliceCache::holds(const SheafKey& key, Range z) const {
  for (auto at = index_.lower_bound({key, z.begin}); !z.empty(); ++at) {
    if (at == index_.end() || at->first.first != key || !at->second->slab.box.z.contains(z.begin))
      return false;
    z.begin = at->second->slab.box.z.end;
  }
  return true;
}

void SliceCache::add(const SheafKey& key, const Block& block) {
  const Index depth = block.box.z.size();
  for (Index first = 0, last = 0; first < depth; first = last) {
    while (last < depth && block.leases[last] == block.leases[first]) ++last;
    const Range z{block.box.z.begin + first, block.box.z.begin + last};
    const Address address{key, z.end - 1};
    index_.emplace(address, entries_.insert(entries_.end(), {address, block.withZ(z)}));
  }
}

void SliceCache::favour(const NodeKey& node, Index bytes) {
  constexpr std::size_t kMostFavoured = 16;
  std::erase(favoured_, node);
  if (favoured_.size() == kMostFavoured) favoured_.erase(favoured_.begin());
  favoured_.push_back(node);
  favoured_bytes_ = bytes;
}

bool SliceCache::evict() {
  auto unused = entries_.end();
  Index spared_bytes = 0;
  for (auto at = entries_.begin(); at != entries_.end() && spared_bytes <= favoured_bytes_; ++at) {
    const Block& slab = at->slab;
    // An entry holds one lease per slice. Any more are another block's.
    if (slab.leases.front().use_count() != std::ssize(slab.leases)) continue;
    const bool spared = std::ranges::count(favoured_, at->address.first.node) > 0;
    if (!spared || unused == entries_.end()) unused = at;
    if (!spared) break;
    spared_bytes += slab.pitch_bytes * slab.box.y.size() * slab.box.z.size();
  }
  if (unused == entries_.end()) return false;
  index_.erase(unused->address);
  entries_.erase(unused);
  return true;
}

void SliceCache::forget(const NodeKey& node) {
  std::erase_if(index_, [&](const auto& item) { return item.first.first.node == node; });
  entries_.remove_if([&](const Entry& entry) { return entry.address.first.node == node; });
}

void SliceCache::forget(const SheafKey& key, Range z) {
  const auto end = index_.lower_bound({key, z.end});
  for (auto at = index_.lower_bound({key, z.begin}); at != end; at = index_.erase(at))
    entries_.erase(at->second);
}

void SliceCache::clear() {
  index_.clear();
  entries_.clear();
}

}  // namespace lamina
