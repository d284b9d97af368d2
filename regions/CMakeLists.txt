find_package(nlohmann_json REQUIRED)
lamina_optimise_lightly()

add_library(lamina_regions STATIC
  region.cpp
  region_json.cpp
)
target_link_libraries(lamina_regions PUBLIC lamina_pipeline PRIVATE nlohmann_json::nlohmann_json)
