add_library(lamina_serve STATIC message.cpp serve.cpp)
target_link_libraries(lamina_serve PUBLIC lamina_io_base)

target_sources(lamina_io PRIVATE worker.cpp)
target_link_libraries(lamina_io PRIVATE lamina_serve)

# lamina_worker(NAME SOURCES ... LIBRARIES ...) builds bin/lamina-NAME-worker, which worker.h starts on first use.
function(lamina_worker name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(lamina-${name}-worker ${arg_SOURCES})
  target_link_libraries(lamina-${name}-worker PRIVATE lamina_serve ${arg_LIBRARIES})
  add_dependencies(lamina_io lamina-${name}-worker)
  install(TARGETS lamina-${name}-worker RUNTIME DESTINATION lib/lamina)
endfunction()
