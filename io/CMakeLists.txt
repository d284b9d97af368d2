add_library(lamina_io STATIC
  atomic_file.cpp
  system_posix.cpp
)
target_link_libraries(lamina_io PUBLIC lamina_core PRIVATE ${CMAKE_DL_LIBS})
