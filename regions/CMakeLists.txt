find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBZIP REQUIRED IMPORTED_TARGET libzip)
lamina_optimise_lightly()
lamina_guide_fuzzers()

add_library(lamina_regions STATIC
  curves.cpp
  editing.cpp
  gauge.cpp
  geometry.cpp
  pixels.cpp
  placement.cpp
  region.cpp
  region_json.cpp
  roi_decoder.cpp
  roi_encoder.cpp
  roi_file.cpp
  tables.cpp
  zip.cpp
)
target_link_libraries(lamina_regions PUBLIC lamina_pipeline PRIVATE nlohmann_json::nlohmann_json PkgConfig::LIBZIP)
