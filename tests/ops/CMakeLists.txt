lamina_test(ops
  SOURCES object_sums_test.cpp parameter_test.cpp slab_pool_test.cpp threshold_test.cpp
  LIBRARIES lamina_test_support
)
