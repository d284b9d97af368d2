#include "pipeline/demand.h"

#include <limits>
#include <numeric>

namespace lamina {

Box alignColumns(const Node& node, Box box) {
  box.x = {box.x.begin - box.x.begin % kColumnAlignment,
           std::min(roundUp(box.x.end, kColumnAlignment), node.info.shape.x)};
  return box;
}

bool Demand::spills(const Node& node, Index c) const {
  const std::optional<Box> grain = node.grainOf(node.info.shape.volume(0, c));
  if (!grain) return false;
  if (const auto known = spills_.find(node.key); known != spills_.end()) return known->second;
  const std::optional<Spilling> way = node.plan->spilling();
  const auto saves_memory = [&] {
    return heldFor(node, {.scratch = way->least}) <
           heldFor(node, node.plan->needs(*grain)) + pool_->bytesFor({*grain, node.info.type});
  };
  const bool spilled =
      way && (way->required || (thrift_ >= (way->exact ? Thrift::Exact : Thrift::All) && saves_memory()));
  return spills_[node.key] = spilled;
}

Index Demand::toHold(const Node& node, const Box& box) const {
  // A part of a grain keeps its whole slices.
  const std::optional<Box> grain = spills(node, box.c) ? std::nullopt : node.grainOf(box);
  return pool_->bytesFor({grain ? grain->withZ(box.z) : alignColumns(node, box), node.info.type});
}

Index Demand::heldFor(const Node& node, const Needs& needs) const {
  Index bytes = 0;
  for (const InputBox& input : needs.inputs) bytes += toHold(*node.inputs[input.input], input.box);
  for (const BlockShape& scratch : needs.scratch) bytes += pool_->bytesFor(scratch);
  return bytes;
}

Index Demand::toCompute(const Node& node, const Box& box) {
  if (node.source) return 0;
  if (const std::optional<InputBox> lender = node.borrow(box.slice(box.z.begin))) {
    return leastToCompute(*node.inputs[lender->input], lender->box);
  }
  if (spills(node, box.c)) return leastToScanInputs(node, node.plan->spilling().value().least);
  const std::optional<Box> grain = node.grainOf(box);
  Needs needs = node.plan->needs(grain.value_or(alignColumns(node, box)));
  if (grain) needs.scratch.push_back({*grain, node.info.type});
  Index upstream = leastToScanTogether(node, needs.scanned);
  for (const InputBox& input : needs.inputs) {
    upstream = std::max(upstream, leastToCompute(*node.inputs[input.input], input.box));
  }
  return std::max(heldFor(node, needs) + upstream, node.plan->notesSummary() ? 0 : leastToSummarize(node));
}

Index Demand::leastToCompute(const Node& node, const Box& box) {
  // A step is taken to need as much at one time point as at any other, and most for its middle slice.
  const Box slice = alignColumns(node, {0, box.c, {}, box.y, box.x}).slice(node.info.shape.z / 2);
  const SheafKey key(node, slice);
  if (const auto known = least_.find(key); known != least_.end()) return known->second;
  const Index bytes = toCompute(node, slice);
  least_.emplace(key, bytes);
  return bytes;
}

Index Demand::leastToScan(const Node& node, const Box& box) {
  return toHold(node, box.slice(0)) + leastToCompute(node, box);
}

Index Demand::leastToSummarize(const Node& node) {
  if (!node.plan || node.plan->summaryScope() == SummaryScope::None) return 0;
  if (node.plan->notesSummary())
    return leastToCompute(node, node.info.shape.volume(0, node.channels.empty() ? 0 : node.channels.front()));
  if (const std::optional<std::vector<InputBox>> samples = node.plan->summarySamples())
    return leastToScanTogether(node, *samples) + heldFor(node, {.scratch = node.plan->summaryScratch()});
  return leastToScanInputs(node, node.plan->summaryScratch());
}

Index Demand::leastToScanInputs(const Node& node, const std::vector<BlockShape>& scratch) {
  std::vector<InputBox> volumes;
  for (int input = 0; input < std::ssize(node.inputs); ++input) {
    const Shape& shape = node.inputs[input]->info.shape;
    for (Index c = 0; c < shape.c; ++c) volumes.push_back({input, shape.volume(0, c)});
  }
  return leastToScanTogether(node, volumes) + heldFor(node, {.scratch = scratch});
}

Index Demand::leastToScanTogether(const Node& node, const std::vector<InputBox>& boxes) {
  std::vector<Index> held(node.inputs.size());
  Index upstream = 0;
  for (const auto& [input, box] : boxes) {
    held[input] = std::max(held[input], toHold(*node.inputs[input], box.slice(0)));
    upstream = std::max(upstream, leastToCompute(*node.inputs[input], box));
  }
  return std::accumulate(held.begin(), held.end(), upstream);
}

Index leastByAnyThrift(const SlabPool& pool, const std::function<Index(Demand&)>& bytes) {
  Index least = std::numeric_limits<Index>::max();
  for (const Thrift thrift : {Thrift::None, Thrift::Exact, Thrift::All}) {
    Demand demand(pool, thrift);
    least = std::min(least, bytes(demand));
  }
  return least;
}

}  // namespace lamina
