find_package(TIFF 4.5 REQUIRED)
find_package(pugixml REQUIRED)
find_package(nlohmann_json REQUIRED)

target_sources(lamina_io PRIVATE
  codec.cpp
  contents.cpp
  directory.cpp
  directory_writer.cpp
  imagej.cpp
  imagej_blocks.cpp
  imagej_dressing.cpp
  json_fields.cpp
  layout.cpp
  libtiff.cpp
  lsm.cpp
  metamorph.cpp
  micromanager.cpp
  ome.cpp
  ome_dressing.cpp
  ome_files.cpp
  page.cpp
  page_stack.cpp
  plain.cpp
  reshaped_source.cpp
  samples.cpp
  scale.cpp
  scanimage.cpp
  shaped.cpp
  tiff.cpp
  writer.cpp
)
target_link_libraries(lamina_io PRIVATE TIFF::TIFF pugixml::pugixml nlohmann_json::nlohmann_json PkgConfig::LIBDEFLATE)
