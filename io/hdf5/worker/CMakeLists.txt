lamina_optimise_lightly()

pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial hdf5)
pkg_check_modules(LZF REQUIRED IMPORTED_TARGET liblzf)
lamina_worker(hdf5
  SOURCES checksum.cpp downgrade.cpp driver.cpp library.cpp main.cpp
  LIBRARIES PkgConfig::HDF5 PkgConfig::LZF
)
