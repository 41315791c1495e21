# Compiles the tests' kernels to PTX, as NAME.BUILD.ptx, with each compiler that is there.
find_program(WARPWALK_TEST_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
             PATHS /usr/local/cuda /opt/cuda)
find_program(WARPWALK_TEST_CLANG clang++)
set(kernels ${CMAKE_CURRENT_LIST_DIR})
set(compiled ${CMAKE_CURRENT_BINARY_DIR}/ptx)
file(MAKE_DIRECTORY ${compiled})
target_compile_definitions(warpwalk_ptx_tests PRIVATE WARPWALK_TEST_KERNELS="${kernels}"
                                                      WARPWALK_TEST_PTX="${compiled}")

# ARGN is the compiler and its options.
function(warpwalk_test_ptx name build)
  set(output ${compiled}/${name}.${build}.ptx)
  add_custom_command(OUTPUT ${output} COMMAND ${ARGN} -std=c++17 -w ${kernels}/${name}.cu -o ${output}
                     DEPENDS ${kernels}/${name}.cu VERBATIM)
  target_sources(warpwalk_ptx_tests PRIVATE ${output})
endfunction()

if(WARPWALK_TEST_NVCC)
  set(nvcc ${WARPWALK_TEST_NVCC} -ptx -arch=compute_80 -allow-unsupported-compiler)
  foreach(name checker checker_library flow walk)
    warpwalk_test_ptx(${name} nvcc_debug ${nvcc} -G)
    warpwalk_test_ptx(${name} nvcc_optimized ${nvcc} -O3 -lineinfo)
  endforeach()
  warpwalk_test_ptx(types nvcc_debug ${nvcc} -G)
endif()
if(WARPWALK_TEST_CLANG)
  foreach(name checker flow types walk)
    warpwalk_test_ptx(${name} clang ${WARPWALK_TEST_CLANG} -x cuda -S -O0 -g -fstandalone-debug
                      --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib
                      --cuda-path=/nonexistent -Xclang -target-feature -Xclang +ptx70
                      -isystem ${PROJECT_SOURCE_DIR}/gpu/capture/clang/include -include warpwalk_device.h)
  endforeach()
endif()
