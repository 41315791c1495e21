# Enables CUDA if there is a toolkit that works, and sets WARPWALK_HAS_CUDA.
set(WARPWALK_HAS_CUDA OFF)
if(NOT WARPWALK_CUDA)
  return()
endif()

find_program(WARPWALK_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
             PATHS /usr/local/cuda /opt/cuda)
if(NOT WARPWALK_NVCC)
  message(STATUS "No nvcc: building for the CPU only")
  return()
endif()

# The toolkit may be too old for C++20, lack CUB, or refuse the host compiler. The build then goes on
# for the CPU. The probe includes only a header that every toolkit from 12.0 on has.
file(WRITE ${PROJECT_BINARY_DIR}/probe.cu "#include <cub/version.cuh>\n__global__ void probe() {}\n")
execute_process(
  COMMAND ${WARPWALK_NVCC} -std=c++20 -arch=sm_75 -c probe.cu -o probe.o
  WORKING_DIRECTORY ${PROJECT_BINARY_DIR}
  RESULT_VARIABLE failed ERROR_VARIABLE errors OUTPUT_QUIET)
if(failed)
  message(WARNING "Building for the CPU only. The GPU path needs the CUDA Toolkit 12 or 13, "
                  "and ${WARPWALK_NVCC} says:\n${errors}")
  return()
endif()

if(NOT CMAKE_CUDA_ARCHITECTURES)
  # The GPU of this machine, if nvcc knows it; otherwise Turing, whose PTX any later GPU can run.
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE capabilities ERROR_QUIET)
  execute_process(COMMAND ${WARPWALK_NVCC} --list-gpu-arch OUTPUT_VARIABLE known)
  string(REGEX MATCH "^[0-9]+\\.[0-9]" capability "${capabilities}")
  string(REPLACE "." "" CMAKE_CUDA_ARCHITECTURES "${capability}")
  if(NOT known MATCHES "compute_${CMAKE_CUDA_ARCHITECTURES}\n" OR CMAKE_CUDA_ARCHITECTURES LESS 70)
    if(capability AND capability VERSION_LESS 7.0)
      message(WARNING "This GPU has compute capability ${capability}, and the kernels need 7.0 "
                      "(Volta) or higher. Warpwalk will run them on the CPU.")
    elseif(capability AND capability VERSION_LESS 7.5)
      message(WARNING "${WARPWALK_NVCC} cannot compile for this Volta GPU, so Warpwalk will run on "
                      "the CPU. To use the GPU, delete build/ and build with the CUDA Toolkit 12.")
    endif()
    set(CMAKE_CUDA_ARCHITECTURES 75)
  endif()
endif()

set(CMAKE_CUDA_COMPILER ${WARPWALK_NVCC})
enable_language(CUDA)
if(NOT CMAKE_CUDA20_STANDARD_COMPILE_OPTION) # CMake knows this flag from 3.25.2 on.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
set(CMAKE_CUDA_STANDARD 20)
find_package(CUDAToolkit REQUIRED)
set(WARPWALK_HAS_CUDA ON)
