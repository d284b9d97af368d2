lamina_optimise_lightly()

add_library(lamina_pipeline STATIC
  demand.cpp
  evaluator.cpp
  export.cpp
  graph.cpp
  request.cpp
  slice_cache.cpp
)
target_link_libraries(lamina_pipeline PUBLIC lamina_io lamina_ops)
