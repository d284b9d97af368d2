lamina_test(regions SOURCES regions_test.cpp LIBRARIES lamina_regions lamina_test_graphs)

# How tests/python/test_regions.py reaches the library.
add_executable(regions-probe probe.cpp)
target_link_libraries(regions-probe PRIVATE lamina_regions lamina_cpu)
