add_executable(lamina-bench
  main.cpp
  rows.cpp
  steps.cpp
  volume.cpp
  window.cpp
)
target_link_libraries(lamina-bench PRIVATE lamina_devices lamina_pipeline)
if(LAMINA_HAS_CUDA)
  target_sources(lamina-bench PRIVATE card.cu)
  target_compile_definitions(lamina-bench PRIVATE LAMINA_HAS_CUDA)
  target_link_libraries(lamina-bench PRIVATE lamina_gpu CUDA::cudart_static)
endif()
