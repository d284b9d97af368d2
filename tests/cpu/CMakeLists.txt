find_package(hwy 1.0 REQUIRED)

lamina_test(cpu
  SOURCES
    colour_table_test.cpp
    cpu_backend_test.cpp
    host_memory_test.cpp
  LIBRARIES lamina_test_support hwy::hwy
)
