find_package(pugixml REQUIRED)

target_sources(lamina_io PRIVATE
  channels.cpp
  container.cpp
  images.cpp
  lif.cpp
  stacks.cpp
)
target_link_libraries(lamina_io PRIVATE pugixml::pugixml)
