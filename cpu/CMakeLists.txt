find_package(hwy 1.0 REQUIRED)

add_executable(write-cpu-networks median/write_networks.cpp)
target_link_libraries(write-cpu-networks PRIVATE lamina_network_code)
set_target_properties(write-cpu-networks PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(OUTPUT median_networks.inc COMMAND write-cpu-networks median_networks.inc DEPENDS write-cpu-networks)
add_custom_target(cpu-networks DEPENDS median_networks.inc)
set_source_files_properties(median/compiled_median.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

# Each of these includes itself once for every instruction set.
set(highway_sources
  fourier/line_transform.cpp
  median/column_counts.cpp
  median/compiled_median.cpp
  simd/exchange.cpp
  simd/instruction_set.cpp
  simd/weighted_sum.cpp
)
set_source_files_properties(${highway_sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(lamina_cpu STATIC
  averaged_layer.cpp
  backend.cpp
  colour_table.cpp
  host_memory.cpp
  kernels/block_mean.cpp
  kernels/clahe.cpp
  kernels/combine.cpp
  kernels/convolve.cpp
  kernels/distance.cpp
  kernels/extreme.cpp
  kernels/fourier.cpp
  kernels/intensity.cpp
  kernels/interpolate.cpp
  kernels/local_threshold.cpp
  kernels/mean.cpp
  kernels/median.cpp
  kernels/non_local_means.cpp
  kernels/nuclei.cpp
  kernels/pick.cpp
  kernels/pointwise.cpp
  kernels/project.cpp
  kernels/rearrange.cpp
  kernels/restoration.cpp
  kernels/rolling_ball.cpp
  kernels/segmentation.cpp
  kernels/statistics.cpp
  kernels/views.cpp
  median/column_median.cpp
  median/network_median.cpp
  median/sliding_median.cpp
  padded_row.cpp
  presenter.cpp
  simd/samples.cpp
  strips.cpp
  ${highway_sources}
)
add_dependencies(lamina_cpu cpu-networks)
target_link_libraries(lamina_cpu PUBLIC lamina_core lamina_ops PRIVATE hwy::hwy hwy::hwy_contrib)

# Three instruction sets keep the build short: the baseline, AVX2 and AVX-512, or NEON on Arm.
target_compile_definitions(lamina_cpu PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# Nothing reads errno or the floating-point flags, and keeping them right stops loops from being vectorised.
# Neither option changes a value.
target_compile_options(lamina_cpu PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-math-errno;-fno-trapping-math>")
