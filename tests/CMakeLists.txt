find_package(GTest REQUIRED)
include(GoogleTest)
lamina_optimise_lightly()

# lamina_test(NAME SOURCES ... LIBRARIES ...) builds bin/test-NAME, whose cases ctest lists as NAME/Suite.Case.
function(lamina_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OWN_MAIN" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} GTest::gmock)
  if(NOT arg_OWN_MAIN)
    target_link_libraries(test-${name} PRIVATE GTest::gtest_main)
  endif()
  gtest_discover_tests(test-${name} TEST_PREFIX ${name}/ DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

foreach(folder support core ops cpu kernels gpu io fuzz pipeline cluster figure regions ui app)
  add_subdirectory(${folder})
endforeach()
