lamina_test(kernels
  SOURCES
    convolve_test.cpp
    fourier_test.cpp
    kernel_test.cpp
    median_test.cpp
    neighbourhood_test.cpp
    pointwise_test.cpp
    presenter_test.cpp
    project_test.cpp
    rays_test.cpp
    segmentation_test.cpp
    statistics_test.cpp
    transfer_test.cpp
  LIBRARIES lamina_test_support
)
