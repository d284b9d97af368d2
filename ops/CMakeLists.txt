lamina_optimise_lightly()

add_library(lamina_ops STATIC
  block.cpp
  histogram.cpp
  operation.cpp
  parameter.cpp
  slab_pool.cpp
  kernels/extreme.cpp
  kernels/footprint.cpp
  kernels/median_network.cpp
  steps/bin.cpp
  steps/bleach_correct.cpp
  steps/convert.cpp
  steps/crop.cpp
  steps/exponential_fit.cpp
  steps/flat_field.cpp
  steps/flip.cpp
  steps/gaussian.cpp
  steps/list.cpp
  steps/math.cpp
  steps/mean.cpp
  steps/median.cpp
  steps/merge_channels.cpp
  steps/morphology.cpp
  steps/neighbourhood.cpp
  steps/project.cpp
  steps/project_picks.cpp
  steps/rearrangement.cpp
  steps/resample.cpp
  steps/reslice.cpp
  steps/rotate.cpp
  steps/sizes.cpp
  steps/threshold.cpp
)
target_link_libraries(lamina_ops PUBLIC lamina_core)
