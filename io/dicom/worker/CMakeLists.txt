lamina_optimise_lightly()

lamina_worker(dicom SOURCES main.cpp LIBRARIES ${GDCM_DSED_LIBRARY} ${GDCM_Common_LIBRARY})
target_include_directories(lamina-dicom-worker SYSTEM PRIVATE ${GDCM_INCLUDE_DIR})
# GCC finds an empty copy from a null pointer in GDCM's headers.
target_compile_options(lamina-dicom-worker PRIVATE "$<$<CXX_COMPILER_ID:GNU>:-Wno-nonnull>")
