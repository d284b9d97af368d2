#pragma once

#include "io/dataset.h"
#include "io/nd2/frames.h"
#include "io/nd2/loops.h"
#include "io/shortfall.h"

namespace lamina::io::nd2 {

/// One series for each combination of the turns of the loops that are neither T nor Z, cut to the frames that
/// there are. `frame` describes a single frame.
std::vector<Series> arrangeSeries(const std::shared_ptr<Frames>& frames, const std::vector<Loop>& loops,
                                  const StackInfo& frame, Shortfall& shortfall);

}  // namespace lamina::io::nd2
