#include "pipeline/overlap/read_ahead.h"

#include <chrono>
#include <utility>

namespace lamina {

ReadAhead::ReadAhead(Holdings& holdings, Index most_bytes, std::stop_token stop)
    : holdings_(holdings), most_bytes_(most_bytes), stop_(std::move(stop)) {}

std::optional<ReadAhead::Reading> ReadAhead::readingFor(const Node& node, const Box& box) const {
  const Box aligned = alignColumns(node, box);
  if (node.source) return Reading{&node, aligned};
  if (const std::optional<InputBox> first = node.borrow(aligned.slice(box.z.begin))) {
    // The slices must lie side by side in the input, in either order.
    const InputBox last = node.borrow(aligned.slice(box.z.end - 1)).value_or(*first);
    const Range z{std::min(first->box.z.begin, last.box.z.begin), std::max(first->box.z.end, last.box.z.end)};
    if (z.size() != box.z.size() || last.box.withZ(z) != first->box.withZ(z)) return std::nullopt;
    return readingFor(*node.inputs[first->input], first->box.withZ(z));
  }
  if (Request(holdings_).holds(node, aligned)) return std::nullopt;
  const Needs needs = node.plan->needs(aligned);
  const std::vector<InputBox>& parts = needs.inputs.empty() ? needs.scanned : needs.inputs;
  if (parts.empty()) return std::nullopt;
  return readingFor(*node.inputs[parts.front().input], parts.front().box);
}

Range ReadAhead::missingOf(const Reading& reading) const {
  if (Request(holdings_).holds(*reading.node, reading.box)) return {};
  for (const SliceCache::Stretch& stretch :
       holdings_.slices.take({*reading.node, reading.box}, reading.box.z)) {
    if (!stretch.block) return stretch.z;
  }
  return {};
}

void ReadAhead::begin(const Node& node, const Box& now, const Box& next) {
  std::optional<Reading> wanted = readingFor(node, next);
  if (!wanted) return;
  Box& box = wanted->box;
  if (const std::optional<Reading> own = readingFor(node, now); own && own->box.withZ(box.z) == box) {
    const Range before{box.z.begin, own->box.z.begin};
    const Range after{own->box.z.end, box.z.end};
    box.z = (after.empty() ? before : after).within(box.z);
  }
  if (box.z.empty()) return;
  box.z = missingOf(*wanted);
  source_ = wanted->node;
  const Index slice_bytes = holdings_.pool.bytesFor({box.slice(0), source_->info.type});
  box.z.end = std::min(box.z.end, box.z.begin + most_bytes_ / slice_bytes);
  // Less is read sooner than a thread starts.
  constexpr Index kLeastBytes = Index{256} << 10;
  if (box.z.size() * slice_bytes < kLeastBytes) return;
  try {
    block_ = holdings_.pool.allocate({box, source_->info.type});
  } catch (const OutOfMemory&) {
    return;
  }
  seconds_ = std::async(std::launch::async, [this] {
    const auto start = std::chrono::steady_clock::now();
    holdings_.backend->upload(block_, [this](Index z, const PlaneView& plane) {
      if (stop_.stop_requested()) throw Cancelled();
      source_->source->read(block_.box.slice(z), plane);
    });
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  });
}

void ReadAhead::collect() {
  if (!seconds_.valid()) return;
  const double seconds = seconds_.get();
  const Block block = std::exchange(block_, {});
  Effort& effort = holdings_.efforts.add(source_->key, {});
  effort.seconds += seconds;
  effort.slices += block.box.z.size();
  // The evaluator may have read some of them itself meanwhile.
  const Range missing = missingOf({source_, block.box});
  if (!missing.empty()) holdings_.slices.add({*source_, block.box}, block.withZ(missing));
}

}  // namespace lamina
