add_library(lamina_cluster STATIC
  block_export.cpp
  blocks.cpp
  dealing.cpp
  draft.cpp
  slurm.cpp
  splitting.cpp
  stages.cpp
  status.cpp
  submission.cpp
)
target_link_libraries(lamina_cluster PUBLIC lamina_batch PRIVATE nlohmann_json::nlohmann_json)
