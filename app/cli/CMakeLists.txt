find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
lamina_optimise_lightly()

add_library(lamina_commands STATIC
  batch.cpp
  cluster_stages.cpp
  cluster_status.cpp
  cluster_submit.cpp
  console.cpp
  doctor.cpp
  info.cpp
  input.cpp
  ops.cpp
  render.cpp
  render_options.cpp
  run.cpp
  run_report.cpp
  system.cpp
  work.cpp
)
target_link_libraries(lamina_commands
  PUBLIC lamina_cluster lamina_crew lamina_devices lamina_pipeline
  PRIVATE lamina_figure nlohmann_json::nlohmann_json OpenSSL::Crypto
)

add_executable(lamina-cli cluster_options.cpp main.cpp)
target_link_libraries(lamina-cli PRIVATE lamina_commands CLI11::CLI11)
