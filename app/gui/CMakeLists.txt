add_executable(lamina
  benchmark.cpp
  command_line.cpp
  main.cpp
  scripting.cpp
)
target_link_libraries(lamina PRIVATE lamina_ui lamina_crew)
set_target_properties(lamina PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

install(TARGETS lamina)
install(FILES ${PROJECT_SOURCE_DIR}/resources/lamina.desktop DESTINATION share/applications)
install(FILES ${PROJECT_SOURCE_DIR}/resources/lamina.svg DESTINATION share/icons/hicolor/scalable/apps)
