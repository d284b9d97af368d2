find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET GLOBAL liblz4)
lamina_optimise_lightly()

add_library(lamina_pipeline STATIC
  demand.cpp
  evaluator.cpp
  export.cpp
  findings.cpp
  graph.cpp
  json_text.cpp
  lineage.cpp
  overlap/overlapped_save.cpp
  overlap/read_ahead.cpp
  overlap/save_thread.cpp
  passes.cpp
  recipe.cpp
  recipe_file.cpp
  recipe_json.cpp
  request.cpp
  slice_cache.cpp
  spill_file.cpp
  spill_shelf.cpp
  step_settings.cpp
  table_file.cpp
  views/axes.cpp
  views/nodes.cpp
  views/reduction.cpp
  views/sighting.cpp
  views/tiles.cpp
)
target_link_libraries(lamina_pipeline PUBLIC lamina_io lamina_ops PRIVATE nlohmann_json::nlohmann_json PkgConfig::LZ4)

add_subdirectory(batch)
add_subdirectory(cluster)
add_subdirectory(preview)
