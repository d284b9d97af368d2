lamina_optimise_lightly()

add_library(lamina_ops STATIC
  block.cpp
  histogram.cpp
  operation.cpp
  parameter.cpp
  slab_pool.cpp
  kernels/footprint.cpp
  steps/convert.cpp
  steps/gaussian.cpp
  steps/list.cpp
  steps/math.cpp
  steps/median.cpp
  steps/project.cpp
  steps/sizes.cpp
  steps/threshold.cpp
)
target_link_libraries(lamina_ops PUBLIC lamina_core)
