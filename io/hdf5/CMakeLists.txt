find_package(pugixml REQUIRED)
target_sources(lamina_io PRIVATE archive.cpp datasets.cpp hdf5.cpp parts.cpp viewers.cpp)
target_link_libraries(lamina_io PRIVATE pugixml::pugixml)

add_subdirectory(worker)
