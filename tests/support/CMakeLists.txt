add_library(lamina_test_support STATIC
  backend_test.cpp
  memory_source.cpp
  volume.cpp
)
target_link_libraries(lamina_test_support PUBLIC lamina_core lamina_ops lamina_cpu lamina_devices GTest::gtest)
