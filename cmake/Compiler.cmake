if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

find_program(LAMINA_CCACHE ccache)
if(LAMINA_CCACHE)
  # With a base folder, all checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${LAMINA_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

# Without contraction a * b + c rounds the same way in a vector loop and in its scalar tail, so a result does
# not depend on where a box begins.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Wall;-Wextra;-Wshadow;-ffp-contract=off>")
# In a batch of sources, GCC takes each for a header, and warns of its anonymous namespace.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>")
# __FILE__ is the same in every checkout.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=>")
if(LAMINA_WERROR)
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>:-Werror>")
endif()

if(LAMINA_FUZZ)
  set(LAMINA_SANITIZE address,undefined)
endif()
if(LAMINA_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-O1;-g1;-fsanitize=${LAMINA_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${LAMINA_SANITIZE})
endif()

# For the current folder, whose branches then guide the fuzzers. Kernels would only be slowed by it.
macro(lamina_guide_fuzzers)
  if(LAMINA_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
  endif()
endmacro()

# For the current folder, where voxels are not touched in bulk: it compiles in about half the time.
macro(lamina_optimise_lightly)
  add_compile_options("$<$<AND:$<CONFIG:Release>,$<COMPILE_LANG_AND_ID:CXX,GNU,Clang>>:-O1>")
  # At this level GCC takes the copy of an empty std::optional for a read of its value.
  add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized>")
endmacro()
