target_sources(lamina_io PRIVATE
  codestream.cpp
  dicom.cpp
  elements.cpp
  frame.cpp
  pixels.cpp
  series.cpp
)

# Debian's GDCMConfig.cmake fails unless GDCM's tools and language bindings are installed too.
find_path(GDCM_INCLUDE_DIR gdcmJPEGCodec.h PATH_SUFFIXES gdcm-3.0 gdcm-3.2 REQUIRED)
foreach(part MSFF DSED Common)
  find_library(GDCM_${part}_LIBRARY gdcm${part} REQUIRED)
  list(APPEND gdcm_libraries ${GDCM_${part}_LIBRARY})
endforeach()
lamina_module(dicom SOURCES gdcm_module.cpp LIBRARIES ${gdcm_libraries})
target_include_directories(lamina-dicom SYSTEM PRIVATE ${GDCM_INCLUDE_DIR})
add_subdirectory(worker)

foreach(bits 8 12 16)
  find_library(GDCM_JPEG${bits}_LIBRARY gdcmjpeg${bits} REQUIRED)
  add_library(lamina_ijg${bits} STATIC ijg.cpp)
  target_include_directories(lamina_ijg${bits} SYSTEM PRIVATE ${GDCM_INCLUDE_DIR}/gdcmjpeg/${bits})
  target_link_libraries(lamina_ijg${bits} PRIVATE lamina_core ${GDCM_JPEG${bits}_LIBRARY})
  target_link_libraries(lamina-dicom PRIVATE lamina_ijg${bits})
endforeach()
