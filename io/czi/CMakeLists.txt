find_package(pugixml REQUIRED)

target_sources(lamina_io PRIVATE
  czi.cpp
  description.cpp
  mosaic.cpp
  pixels.cpp
  segments.cpp
)
target_link_libraries(lamina_io PRIVATE pugixml::pugixml)
