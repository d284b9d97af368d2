find_package(BZip2 REQUIRED)
find_package(ZLIB REQUIRED)

# What the readers of Zarr, DICOM and HDF5 share with these.
target_sources(lamina_io_base PRIVATE
  array_axes.cpp
  binary_header.cpp
  chunked_source.cpp
  piece_cache.cpp
  type_code.cpp
)

target_sources(lamina_io PRIVATE
  array_notes.cpp
  array_output.cpp
  decoders.cpp
  inflate.cpp
  metaimage.cpp
  mrc.cpp
  mrc_writer.cpp
  nifti.cpp
  nifti_writer.cpp
  npy.cpp
  nrrd.cpp
  nrrd_writer.cpp
  payload.cpp
  raw.cpp
  stream.cpp
)
target_link_libraries(lamina_io PRIVATE ${BZIP2_LIBRARIES} ${ZLIB_LIBRARIES})

# The static library if there is one, which costs the launch nothing.
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_library(NIFTI_LIBRARY NAMES libnifti2.a nifti2 REQUIRED)
find_library(NIFTI_ZNZ_LIBRARY NAMES libznz.a znz REQUIRED)
target_include_directories(lamina_io SYSTEM PRIVATE ${NIFTI_INCLUDE_DIR})
target_link_libraries(lamina_io PRIVATE ${NIFTI_LIBRARY} ${NIFTI_ZNZ_LIBRARY} ${ZLIB_LIBRARIES})
