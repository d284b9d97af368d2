find_package(Freetype REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBDEFLATE REQUIRED IMPORTED_TARGET libdeflate)
lamina_optimise_lightly()

add_subdirectory(look)

# The font goes into the programs, so that they need none where they run.
find_file(LAMINA_FIGURE_FONT DejaVuSans.ttf REQUIRED NO_DEFAULT_PATH
  PATHS /usr/share/fonts /usr/local/share/fonts
  PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF
  DOC "The TrueType font of the text in figures"
)
set(font_source ${CMAKE_CURRENT_BINARY_DIR}/font_file.cpp)
add_custom_command(OUTPUT ${font_source}
  COMMAND ${CMAKE_COMMAND} -DFONT=${LAMINA_FIGURE_FONT} -DSOURCE=${font_source}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_font.cmake
  DEPENDS ${LAMINA_FIGURE_FONT} embed_font.cmake
)
set_source_files_properties(${font_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_library(lamina_figure STATIC
  ${font_source}
  fitting.cpp
  font.cpp
  layout.cpp
  legend.cpp
  mp4.cpp
  png.cpp
  raster.cpp
  renderer.cpp
  saving.cpp
  stickers.cpp
)
target_link_libraries(lamina_figure PUBLIC lamina_look PRIVATE Freetype::Freetype PkgConfig::LIBDEFLATE)
set_target_properties(lamina_figure PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
