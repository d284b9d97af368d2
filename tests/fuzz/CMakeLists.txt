# samples/NAME/ has small files of each parser. They seed its fuzzer, and test-mutation damages all of them.
set(samples ${CMAKE_CURRENT_SOURCE_DIR}/samples)

add_library(lamina_exercise STATIC exercise.cpp parsers.cpp)
target_link_libraries(lamina_exercise PUBLIC lamina_io PRIVATE lamina_hdf5_downgrade lamina_regions)
target_compile_definitions(lamina_exercise PUBLIC LAMINA_FUZZ_SAMPLES="${samples}")

lamina_test(mutation SOURCES mutation_test.cpp LIBRARIES lamina_exercise)

# lamina_fuzzer(NAME) builds bin/fuzz-NAME if LAMINA_FUZZ is on. Its input is opened as a file, unless
# parsers.h lists NAME. For a format that spreads over a folder,
# lamina_fuzzer(NAME SAMPLE zarr/a.zarr PART .zattrs) has the input take the place of that part of that sample.
function(lamina_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SAMPLE;PART" "")
  if(LAMINA_FUZZ)
    add_executable(fuzz-${name} fuzzer.cpp)
    # So that the compiler's cache sees the same source each time.
    set_target_properties(fuzz-${name} PROPERTIES UNITY_BUILD OFF)
    target_compile_definitions(fuzz-${name} PRIVATE
      LAMINA_FUZZ_NAME="${name}" LAMINA_FUZZ_SAMPLE="${samples}/${arg_SAMPLE}" LAMINA_FUZZ_PART="${arg_PART}")
    target_link_libraries(fuzz-${name} PRIVATE lamina_exercise GTest::gtest -fsanitize=fuzzer)
  endif()
endfunction()

lamina_fuzzer(czi)
lamina_fuzzer(dicom)
lamina_fuzzer(dicom-series SAMPLE dicom/series PART IM3)
lamina_fuzzer(downgrade)
lamina_fuzzer(hdf5)
lamina_fuzzer(lif)
lamina_fuzzer(metaimage)
lamina_fuzzer(metaimage-slices SAMPLE metaimage/slices PART a.mhd)
lamina_fuzzer(mrc)
lamina_fuzzer(names)
lamina_fuzzer(nd2)
lamina_fuzzer(nifti)
lamina_fuzzer(npy)
lamina_fuzzer(nrrd)
lamina_fuzzer(picture)
lamina_fuzzer(raw)
lamina_fuzzer(roi)
lamina_fuzzer(sequence SAMPLE sequence/slices PART s_c1_z2.tif)
lamina_fuzzer(tiff)
lamina_fuzzer(tiff-set SAMPLE tiff/set PART a.companion.ome)
lamina_fuzzer(zarr-2 SAMPLE zarr/two.zarr PART 0/.zarray)
lamina_fuzzer(zarr-3 SAMPLE zarr/three.zarr PART zarr.json)
lamina_fuzzer(zarr-image SAMPLE zarr/two.zarr PART .zattrs)
lamina_fuzzer(zarr-shard SAMPLE zarr/three.zarr PART c/0/0/0)
