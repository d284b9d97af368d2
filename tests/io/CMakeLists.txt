lamina_test(io SOURCES arrays_test.cpp process_test.cpp reading_test.cpp saving_test.cpp zarr_writer_test.cpp LIBRARIES lamina_io lamina_test_support)
target_compile_definitions(test-io PRIVATE LAMINA_FUZZ_SAMPLES="${PROJECT_SOURCE_DIR}/tests/fuzz/samples")
