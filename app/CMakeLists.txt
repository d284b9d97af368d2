lamina_optimise_lightly()

add_library(lamina_devices STATIC devices.cpp)
target_link_libraries(lamina_devices PUBLIC lamina_cpu)
if(LAMINA_HAS_CUDA)
  target_compile_definitions(lamina_devices PRIVATE LAMINA_HAS_CUDA)
  target_link_libraries(lamina_devices PRIVATE lamina_gpu)
endif()

add_library(lamina_crew STATIC crew.cpp)
target_link_libraries(lamina_crew PUBLIC lamina_batch lamina_devices)

add_subdirectory(gui)

add_subdirectory(cli)
