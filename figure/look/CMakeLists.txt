add_library(lamina_look STATIC
  appearance.cpp
  colour_maps.cpp
  limits.cpp
  lut_file.cpp
  marks.cpp
)
target_link_libraries(lamina_look PUBLIC lamina_preview)
set_target_properties(lamina_look PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
