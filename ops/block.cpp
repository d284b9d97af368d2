#include "ops/block.h"

namespace lamina {

Block Block::withZ(Range z) const {
  if (!box.z.contains(z)) throw std::logic_error("A block was asked for slices that it does not hold");
  const Index first = z.begin - box.z.begin;
  const Index last = z.end - box.z.begin;
  return {box.withZ(z),
          type,
          pitch_bytes,
          {slices.begin() + first, slices.begin() + last},
          {leases.begin() + first, leases.begin() + last}};
}

Block Block::withY(Range y) const {
  if (!box.y.contains(y)) throw std::logic_error("A block was asked for rows that it does not hold");
  Block part = *this;
  part.box.y = y;
  for (std::byte*& slice : part.slices) slice += (y.begin - box.y.begin) * pitch_bytes;
  return part;
}

Block Block::withX(Range x) const {
  if (!box.x.contains(x) || x.begin % kColumnAlignment != 0) {
    throw std::logic_error("A block was asked for columns that it does not hold, or that are not aligned");
  }
  Block part = *this;
  part.box.x = x;
  for (std::byte*& slice : part.slices) slice += (x.begin - box.x.begin) * sampleBytes(type);
  return part;
}

void Block::append(const Block& next) {
  if (slices.empty()) {
    *this = next;
    return;
  }
  if (next.box.y != box.y || next.box.x != box.x || next.pitch_bytes != pitch_bytes || next.type != type) {
    throw std::logic_error("Slices of different layouts cannot share a pointer table");
  }
  box.z.end += next.box.z.size();
  slices.insert(slices.end(), next.slices.begin(), next.slices.end());
  leases.insert(leases.end(), next.leases.begin(), next.leases.end());
}

}  // namespace lamina
