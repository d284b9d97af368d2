find_package(Qt6 6.4 REQUIRED COMPONENTS Test)

lamina_test(ui OWN_MAIN
  SOURCES
    batch_test.cpp
    display_test.cpp
    figures_test.cpp
    files_test.cpp
    large_test.cpp
    objects_test.cpp
    project_test.cpp
    recipe_test.cpp
    regions_test.cpp
    staleness.cpp
    stress_test.cpp
    views_test.cpp
    window_test.cpp
    work_test.cpp
    workspace_test.cpp
  LIBRARIES lamina_ui lamina_test_graphs Qt6::Test
)
target_compile_definitions(test-ui PRIVATE LAMINA_PROJECTS="${CMAKE_CURRENT_SOURCE_DIR}/projects")
add_dependencies(test-ui lamina lamina-cli)
set_target_properties(test-ui PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
# The tests spend their time in the window's code, not in their own.
target_compile_options(test-ui PRIVATE "$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-O0>")

if(LAMINA_SANITIZE STREQUAL thread)
  set(post _ZN11QMetaObject16invokeMethodImplEP7QObjectPN9QtPrivate15QSlotObjectBaseEN2Qt14ConnectionTypeEPv)
  add_library(lamina_queued_calls OBJECT queued_calls.cpp)
  target_compile_definitions(lamina_queued_calls PRIVATE LAMINA_POST="${post}")
  target_link_libraries(lamina_queued_calls PRIVATE Qt6::Core)
  target_link_options(lamina_queued_calls INTERFACE LINKER:--wrap=${post})
  target_link_libraries(test-ui PRIVATE lamina_queued_calls)
  target_link_libraries(lamina PRIVATE lamina_queued_calls)
endif()

add_test(NAME ui/scaled COMMAND test-ui --gtest_filter=Display.*)
set_tests_properties(ui/scaled PROPERTIES ENVIRONMENT QT_SCALE_FACTOR=1.5 TIMEOUT 600 RUN_SERIAL ON)
