# What is installed besides the programs and their modules, and the Debian package of it all.

install(TARGETS lamina lamina-cli)
install(FILES lamina.desktop DESTINATION share/applications)
install(FILES lamina.xml DESTINATION share/mime/packages)
install(FILES ${PROJECT_SOURCE_DIR}/resources/lamina.svg DESTINATION share/icons/hicolor/scalable/apps)
foreach(program lamina lamina-cli)
  install(FILES completion.bash DESTINATION share/bash-completion/completions RENAME ${program})
  install(CODE "set(PROGRAM [[$<TARGET_FILE:${program}>]])")
  install(SCRIPT man_page.cmake)
endforeach()

set(manual share/doc/lamina)
install(FILES ${PROJECT_SOURCE_DIR}/README.md DESTINATION ${manual})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${manual})
# These are compiled into the programs, so their terms go along.
foreach(package fonts-dejavu-core libcli11-dev nlohmann-json3-dev libnifti2-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${manual}/third-party RENAME ${package}.txt OPTIONAL)
endforeach()
if(LAMINA_HAS_CUDA)
  install(FILES ${CUDAToolkit_BIN_DIR}/../EULA.txt DESTINATION ${manual}/third-party RENAME cuda-runtime.txt OPTIONAL)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME lamina)
set(CPACK_PACKAGE_CONTACT "The Lamina developers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "viewer and GPU processor for image stacks")
set(CPACK_PACKAGE_DESCRIPTION "Lamina opens stacks from microscopes, CT and EM, and shows every processing step
live. The same recipe runs from the command line, on folders and on Slurm.
It works on an NVIDIA GPU or on the CPU.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is loaded at run time does not show in the programs.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, fonts-dejavu-core, hdf5-filter-plugin, hdf5-filter-plugin-blosc-serial")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, qt6-wayland")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client")
set(CPACK_OUTPUT_CONFIG_FILE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
include(CPack)
