lamina_optimise_lightly()

pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(LZF REQUIRED IMPORTED_TARGET liblzf)
add_library(lamina_hdf5_downgrade STATIC checksum.cpp downgrade.cpp)
target_link_libraries(lamina_hdf5_downgrade PUBLIC lamina_core)
lamina_worker(hdf5
  SOURCES driver.cpp library.cpp main.cpp
  LIBRARIES lamina_hdf5_downgrade PkgConfig::HDF5 PkgConfig::LZF
)
