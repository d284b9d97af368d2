#include "tests/support/memory_source.h"

#include <stdexcept>

namespace lamina::testing {

MemorySource::MemorySource(const Volume& volume)
    : MemorySource({.shape = {1, 1, volume.box().z.end, volume.box().y.end, volume.box().x.end},
                    .type = volume.type()},
                   {volume}) {}

MemorySource::MemorySource(StackInfo info, std::vector<Volume> volumes)
    : info_(std::move(info)), volumes_(std::move(volumes)) {}

MemorySource::MemorySource(StackInfo info, std::uint64_t seed) : info_(std::move(info)) {
  for (Index t = 0; t < info_.shape.t; ++t) {
    for (Index c = 0; c < info_.shape.c; ++c) {
      volumes_.push_back(Volume::random(info_.shape.volume(t, c), info_.type, seed++));
    }
  }
}

void MemorySource::read(const Box& slice, const PlaneView& into) const {
  if (!info_.shape.contains(slice) || slice.size() != Zyx<Index>{1, into.height, into.width} ||
      into.type != info_.type) {
    throw std::logic_error("A source was asked for " + describeBox(slice) + ", which does not fit");
  }
  ++reads_;
  copyPlane(volume(slice.t, slice.c).plane(slice.z.begin).region(slice.y, slice.x), into);
}

}  // namespace lamina::testing
