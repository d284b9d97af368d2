add_library(lamina_gpu STATIC
  backend.cpp
  check.cpp
  owners.cpp
  presenter.cpp
  probe.cu
  queue.cpp
  transfer.cpp
  kernels/convolve.cu
  kernels/display.cu
  kernels/median.cu
  kernels/pointwise.cu
  kernels/project.cu
  kernels/statistics.cu
)
target_link_libraries(lamina_gpu PUBLIC lamina_ops PRIVATE CUDA::cudart_static)
