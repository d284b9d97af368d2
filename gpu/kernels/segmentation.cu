// The methods that both back ends share.
#include "gpu/kernels/executor.cuh"
#include "ops/methods/components.h"
#include "ops/methods/distance.h"
#include "ops/methods/objects.h"
#include "ops/methods/peaks.h"

namespace lamina::gpu {

LAMINA_RUN_AS_METHOD(LabelComponents)
LAMINA_RUN_AS_METHOD(FillHoles)
LAMINA_RUN_AS_METHOD(SpreadLabels)
LAMINA_RUN_AS_METHOD(NonZero)
LAMINA_RUN_AS_METHOD(Relabel)
LAMINA_RUN_AS_METHOD(FindBasins)
LAMINA_RUN_AS_METHOD(FindPasses)
LAMINA_RUN_AS_METHOD(FindPits)

}  // namespace lamina::gpu
