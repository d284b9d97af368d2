find_package(pugixml REQUIRED)

target_sources(lamina_io PRIVATE
  chunks.cpp
  frames.cpp
  loops.cpp
  nd2.cpp
  recovery.cpp
  series.cpp
  variant.cpp
)
target_link_libraries(lamina_io PRIVATE pugixml::pugixml)
