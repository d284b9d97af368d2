#pragma once

#include <stdexcept>

#include "ops/block.h"

// Scratch that has no rows, as a block, so that it comes from the pool and counts against the budget.
namespace lamina {

/// No back end pads a row of this length, so the rows of one slice follow each other without a gap.
inline constexpr Index kArrayRowBytes = 512;

template <class T>
BlockShape arrayShape(Index count) {
  const Index rows = divideUp(count * static_cast<Index>(sizeof(T)), kArrayRowBytes);
  return {{.z = {0, 1}, .y = {0, rows}, .x = {0, kArrayRowBytes}}};
}

/// The first element, in the back end's memory.
template <class T>
T* arrayIn(const Block& block) {
  if (block.pitch_bytes != kArrayRowBytes) throw std::logic_error("The rows of an array have been padded");
  return reinterpret_cast<T*>(block.slices.front());
}

}  // namespace lamina
