target_sources(lamina_io PRIVATE hdf5.cpp)

find_package(pugixml REQUIRED)
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(LZF REQUIRED IMPORTED_TARGET liblzf)
lamina_module(hdf5
  SOURCES archive.cpp datasets.cpp hdf5_module.cpp viewers.cpp
  LIBRARIES PkgConfig::HDF5 PkgConfig::LZF pugixml::pugixml
)
