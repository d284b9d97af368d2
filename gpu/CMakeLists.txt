add_executable(write-median-networks kernels/median/write_networks.cpp)
target_link_libraries(write-median-networks PRIVATE lamina_network_code)
set_target_properties(write-median-networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT median_networks.cuh COMMAND write-median-networks median_networks.cuh
                   DEPENDS write-median-networks)
set_source_files_properties(kernels/median/network.cu PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

add_library(lamina_gpu STATIC
  median_networks.cuh
  backend.cpp
  check.cpp
  fourier_plans.cpp
  owners.cpp
  prefix_sum.cu
  presenter.cpp
  probe.cu
  queue.cpp
  sort.cu
  transfer.cpp
  kernels/clahe.cu
  kernels/combine.cu
  kernels/convolve/band.cu
  kernels/convolve/convolve.cu
  kernels/convolve/short.cu
  kernels/display.cu
  kernels/distance.cu
  kernels/extreme.cu
  kernels/geometry.cu
  kernels/intensity.cu
  kernels/local_threshold.cu
  kernels/mean.cu
  kernels/measure.cu
  kernels/median/bit_planes.cu
  kernels/median/median.cu
  kernels/median/network.cu
  kernels/non_local_means.cu
  kernels/nuclei.cu
  kernels/pick.cu
  kernels/pointwise.cu
  kernels/project.cu
  kernels/rays.cu
  kernels/restoration.cu
  kernels/rolling_ball.cu
  kernels/segmentation.cu
  kernels/statistics.cu
  kernels/views.cu
)
target_link_libraries(lamina_gpu PUBLIC lamina_ops PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
# cuFFT is also sought there, since a toolkit need not be on the loader's path.
target_compile_definitions(lamina_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:LAMINA_CUDA_LIBRARIES=\"${CUDAToolkit_LIBRARY_DIR}\">")
set_source_files_properties(kernels/distance.cu kernels/measure.cu kernels/nuclei.cu kernels/segmentation.cu
                            PROPERTIES COMPILE_OPTIONS --extended-lambda)
