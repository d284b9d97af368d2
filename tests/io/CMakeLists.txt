lamina_test(io SOURCES reading_test.cpp saving_test.cpp LIBRARIES lamina_io lamina_test_support)
