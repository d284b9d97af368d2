lamina_test(core
  SOURCES thread_pool_test.cpp values_test.cpp
  LIBRARIES lamina_core
)
