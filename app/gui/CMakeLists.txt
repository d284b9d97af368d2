add_executable(lamina
  benchmark.cpp
  command_line.cpp
  main.cpp
  scripting.cpp
)
target_link_libraries(lamina PRIVATE lamina_ui lamina_crew)
set_target_properties(lamina PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
