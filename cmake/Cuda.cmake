# Sets LAMINA_HAS_CUDA, and enables the language if nvcc is there.
set(LAMINA_HAS_CUDA OFF)
if(NOT LAMINA_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  find_program(LAMINA_NVCC nvcc HINTS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT LAMINA_NVCC)
    message(NOTICE "nvcc was not found, so this build runs on the CPU only. For the GPU, install the CUDA "
                   "toolkit from https://developer.nvidia.com/cuda-downloads and build again.")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${LAMINA_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

# One architecture keeps the build short: that of this machine's card, or else Hopper.
if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capability ERROR_QUIET)
  set(architecture 90)
  if(capability MATCHES "^([0-9]+)\\.([0-9])")
    set(architecture ${CMAKE_MATCH_1}${CMAKE_MATCH_2})
  endif()
  set(CMAKE_CUDA_ARCHITECTURES ${architecture} CACHE STRING "CUDA architectures to compile for")
endif()

enable_language(CUDA)
find_package(CUDAToolkit 12 REQUIRED)
set(LAMINA_HAS_CUDA ON)

if(CMAKE_VERSION VERSION_LESS 3.25.2)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)

# A host function called from a kernel is only a warning to nvcc, which then emits an empty kernel. So its
# warnings are errors in every build. Fused multiply-adds are written out where they are wanted.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr;--fmad=false;-Werror=all-warnings;-Xcompiler=-Wall>")
