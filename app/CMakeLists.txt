lamina_optimise_lightly()

add_library(lamina_devices STATIC devices.cpp)
target_link_libraries(lamina_devices PUBLIC lamina_cpu)

add_subdirectory(gui)
