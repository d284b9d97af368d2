# OpenCV's own CMake files come only with all of its packages.
find_path(OPENCV_INCLUDE_DIR opencv2/imgcodecs.hpp PATH_SUFFIXES opencv5 opencv4 REQUIRED)
find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
find_library(OPENCV_IMGCODECS_LIBRARY opencv_imgcodecs REQUIRED)
lamina_module(opencv SOURCES opencv_module.cpp LIBRARIES ${OPENCV_IMGCODECS_LIBRARY} ${OPENCV_CORE_LIBRARY})
target_include_directories(lamina-opencv SYSTEM PRIVATE ${OPENCV_INCLUDE_DIR})

target_sources(lamina_io PRIVATE bmp.cpp jpeg.cpp picture.cpp png.cpp)
target_link_libraries(lamina_io PRIVATE PkgConfig::LIBDEFLATE)
