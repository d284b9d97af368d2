add_library(lamina_batch STATIC
  batch.cpp
  batch_json.cpp
  crew.cpp
  inputs.cpp
  naming.cpp
  patterns.cpp
  progress.cpp
  record.cpp
  report.cpp
  report_formats.cpp
  run_item.cpp
  stamp.cpp
  store.cpp
  stored_json.cpp
  tables.cpp
)
target_link_libraries(lamina_batch PUBLIC lamina_pipeline PRIVATE nlohmann_json::nlohmann_json)
set_target_properties(lamina_batch PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
