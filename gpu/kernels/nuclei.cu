// The methods of segment-nuclei, which both back ends share.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/nuclei.h"

namespace lamina::gpu {

LAMINA_RUN_AS_METHOD(ClampToRange)
LAMINA_RUN_AS_METHOD(KeepSummits)
LAMINA_RUN_AS_METHOD(MarkBackground)
LAMINA_RUN_AS_METHOD(WeighDistances)
LAMINA_RUN_AS_METHOD(Steepness)
LAMINA_RUN_AS_METHOD(RateOutlines)

}  // namespace lamina::gpu
