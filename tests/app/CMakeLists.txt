lamina_test(app
  SOURCES findings_test.cpp run_test.cpp
  LIBRARIES lamina_commands lamina_test_support
)
