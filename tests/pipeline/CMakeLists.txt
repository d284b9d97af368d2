add_library(lamina_test_graphs STATIC examples.cpp graphs.cpp)
target_link_libraries(lamina_test_graphs PUBLIC lamina_pipeline lamina_test_support)

lamina_test(operations SOURCES every_operation_test.cpp wide_filter_test.cpp LIBRARIES lamina_test_graphs)

lamina_test(batch SOURCES batch_test.cpp LIBRARIES lamina_batch lamina_test_support)

lamina_test(pipeline
  SOURCES
    evaluator_fault_test.cpp
    evaluator_test.cpp
    findings_test.cpp
    grain_test.cpp
    graph_test.cpp
    lineage_test.cpp
    overlap_test.cpp
    recipe_file_test.cpp
    recipe_test.cpp
    reduction_test.cpp
    spilling_test.cpp
    table_file_test.cpp
    views_test.cpp
  LIBRARIES lamina_preview lamina_test_graphs
)
target_compile_definitions(test-pipeline PRIVATE LAMINA_RECIPES="${CMAKE_CURRENT_SOURCE_DIR}/recipes")
