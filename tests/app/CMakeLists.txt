lamina_test(app
  SOURCES run_test.cpp
  LIBRARIES lamina_commands lamina_test_support
)
