if(NOT LAMINA_HAS_CUDA)
  return()
endif()

lamina_test(gpu
  SOURCES table_kernels.cu table_test.cpp
  LIBRARIES lamina_test_support lamina_gpu CUDA::cudart_static ${OPENCV_CORE_LIBRARY}
)
target_include_directories(test-gpu SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})
