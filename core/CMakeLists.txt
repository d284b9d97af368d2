find_package(Threads REQUIRED)
lamina_guide_fuzzers()

add_library(lamina_core STATIC
  box.cpp
  calibration.cpp
  orientation.cpp
  sample_type.cpp
  slice_area.cpp
  stack_info.cpp
  text.cpp
  thread_pool.cpp
)
target_include_directories(lamina_core PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(lamina_core PUBLIC LAMINA_VERSION="${PROJECT_VERSION}")
target_link_libraries(lamina_core PUBLIC Threads::Threads)
