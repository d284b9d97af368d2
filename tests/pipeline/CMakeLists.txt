lamina_test(pipeline
  SOURCES
    recipe_file_test.cpp
    recipe_test.cpp
    table_file_test.cpp
  LIBRARIES lamina_pipeline lamina_test_support
)
target_compile_definitions(test-pipeline PRIVATE LAMINA_RECIPES="${CMAKE_CURRENT_SOURCE_DIR}/recipes")
