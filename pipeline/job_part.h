#pragma once

#include "core/job.h"

namespace lamina {

/// The job for one of `count` equal parts of the work. `whole` must outlive it.
inline Job partOf(const Job& whole, std::size_t index, std::size_t count) {
  return {whole.stop, [&whole, index, count](std::string_view what, double fraction) {
            whole.report(what, (static_cast<double>(index) + fraction) / static_cast<double>(count));
          }};
}

}  // namespace lamina
