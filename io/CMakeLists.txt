lamina_guide_fuzzers()

# What readers and writers are built from. It is a library of its own so that modules can link it too.
add_library(lamina_io_base STATIC
  atomic_file.cpp
  byte_order.cpp
  colours.cpp
  encoding.cpp
  file.cpp
  key_values.cpp
  levels.cpp
  limits.cpp
  notes.cpp
  opening.cpp
  planes.cpp
  process_posix.cpp
  properties.cpp
  raw_format.cpp
  raw_source.cpp
  stored_source.cpp
  system_posix.cpp
  units.cpp
  words.cpp
)
target_link_libraries(lamina_io_base PUBLIC lamina_core PRIVATE ${CMAKE_DL_LIBS})

add_library(lamina_io STATIC
  corrections.cpp
  dataset.cpp
  decompress.cpp
  formats.cpp
  module.cpp
  permuted_source.cpp
  sample.cpp
  save.cpp
  shortfall.cpp
)
target_link_libraries(lamina_io PUBLIC lamina_io_base)
set_property(SOURCE module.cpp PROPERTY COMPILE_DEFINITIONS LAMINA_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")

# lamina_module(NAME SOURCES ... LIBRARIES ...) builds bin/lamina-NAME.so, which module.h loads on first use.
function(lamina_module name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(lamina-${name} MODULE ${arg_SOURCES})
  target_link_libraries(lamina-${name} PRIVATE lamina_io_base ${arg_LIBRARIES})
  set_target_properties(lamina-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(lamina_io lamina-${name})
  install(TARGETS lamina-${name} LIBRARY DESTINATION lib/lamina)
endfunction()

add_subdirectory(worker)

find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(LIBZSTD REQUIRED IMPORTED_TARGET libzstd)
target_link_libraries(lamina_io PRIVATE PkgConfig::LIBDEFLATE PkgConfig::LIBZSTD)

# One folder for each format, which adds its sources and libraries to lamina_io.
add_subdirectory(arrays)
add_subdirectory(czi)
add_subdirectory(dicom)
add_subdirectory(hdf5)
add_subdirectory(lif)
add_subdirectory(nd2)
add_subdirectory(picture)
add_subdirectory(sequence)
add_subdirectory(tiff)
add_subdirectory(zarr)
