find_package(BZip2 REQUIRED)
pkg_check_modules(ZARR_CODECS REQUIRED IMPORTED_TARGET GLOBAL blosc liblz4)

target_sources(lamina_io PRIVATE
  array_source.cpp
  atomic_folder.cpp
  attributes.cpp
  codecs.cpp
  draft.cpp
  image.cpp
  json.cpp
  metadata.cpp
  plane_writer.cpp
  pyramid.cpp
  reader.cpp
  writer.cpp
)
target_link_libraries(lamina_io PRIVATE PkgConfig::ZARR_CODECS ${BZIP2_LIBRARIES})
