#pragma once

#include "ops/kernels/objects.h"
#include "ops/methods/executor.h"

namespace lamina::methods {

/// The voxels around one, numbered as for stepTo(). In an unrolled loop, each takes an addition and a load.
template <class T>
class Neighbours {
 public:
  LAMINA_HD Neighbours(const StackView<T>& view, Index z, Index y, Index x) {
    const Box& box = view.box;
    before_ = {z > box.z.begin, y > box.y.begin, x > box.x.begin};
    after_ = {z + 1 < box.z.end, y + 1 < box.y.end, x + 1 < box.x.end};
    const Index offset = (y - box.y.begin) * view.pitch_bytes + (x - box.x.begin) * Index{sizeof(T)};
    std::byte* const* entry = view.table + (z - box.z.begin);
    slices_ = {entry[-before_.z] + offset, entry[0] + offset, entry[after_.z] + offset};
    pitch_bytes_ = static_cast<int>(view.pitch_bytes);
  }

  /// Calls `use` with these. Away from the border, it gets a copy of which the compiler knows that.
  template <class Use>
  LAMINA_HD auto specialised(const Use& use) const {
    if (!(before_.z && before_.y && before_.x && after_.z && after_.y && after_.x)) return use(*this);
    Neighbours inner = *this;
    inner.before_ = inner.after_ = {true, true, true};
    return use(inner);
  }

  /// Whether it is within the view.
  LAMINA_HD bool has(int neighbour) const {
    const Zyx<Index> step = stepTo(neighbour);
    return reaches(0, step.z) && reaches(1, step.y) && reaches(2, step.x);
  }
  /// Beyond the view, the nearest voxel within it.
  LAMINA_HD T operator[](int neighbour) const {
    const Zyx<Index> step = stepTo(neighbour);
    const int down = reaches(1, step.y) ? static_cast<int>(step.y) * pitch_bytes_ : 0;
    const int across = reaches(2, step.x) ? static_cast<int>(step.x) : 0;
    return reinterpret_cast<const T*>(slices_[static_cast<int>(step.z) + 1] + down)[across];
  }

 private:
  LAMINA_HD bool reaches(int axis, Index step) const {
    return step < 0 ? before_[axis] : step == 0 || after_[axis];
  }

  Zyx<bool> before_{};
  Zyx<bool> after_{};
  /// The voxel itself, in the slice before, its own and the one after.
  Zyx<const std::byte*> slices_{};
  int pitch_bytes_ = 0;
};

}  // namespace lamina::methods
