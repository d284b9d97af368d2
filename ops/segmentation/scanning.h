#pragma once

#include "ops/plan.h"

namespace lamina::steps {

/// As Workspace::scan, for a kernel that looks at the slices next to its own. `visit` gets the slices to work
/// on, in a block that also has `before` and `after` more, as far as the volume goes. That many are held on
/// top of those that the scan holds.
inline void scanWithMargins(Workspace& work, const InputBox& volume, Index before, Index after,
                            const std::function<void(const Block& block, Range z)>& visit) {
  Block window;
  Index done = volume.box.z.begin;
  work.scan(volume, [&](const Block& block) {
    window.append(block);
    const Range held = window.box.z;
    const Index ready = held.end == volume.box.z.end ? held.end : held.end - after;
    if (ready <= done) return;
    visit(window, {done, ready});
    done = ready;
    window = window.withZ(Range{done - before, held.end}.within(held));
  });
}

}  // namespace lamina::steps
