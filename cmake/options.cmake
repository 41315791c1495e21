# The flags that all of the project's own code is compiled with.
add_library(warpwalk_options INTERFACE)
target_include_directories(warpwalk_options INTERFACE ${PROJECT_SOURCE_DIR})

# A fused multiply-add rounds differently, and the GPU and the CPU must give the same bytes.
# Signed overflow wraps, as it does in a kernel.
set(host_flags -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fwrapv
               -fno-strict-aliasing)
set(cuda_flags --fmad=false)
# GCC takes a source file that a unit includes for a header. See units.cmake.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WARPWALK_LINT_UNITS)
  list(APPEND host_flags -Wno-subobject-linkage)
endif()
# GCC spends a tenth of its time collecting garbage, unless its heap may first grow to 512 MiB.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT WARPWALK_LINT_UNITS)
  list(APPEND host_flags --param=ggc-min-heapsize=524288)
endif()
if(WARPWALK_WARNINGS_AS_ERRORS)
  list(APPEND host_flags -Werror)
  list(APPEND cuda_flags --Werror=all-warnings)
endif()
target_compile_options(warpwalk_options INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>"
                                                  "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
if(WARPWALK_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
  target_compile_options(warpwalk_options INTERFACE ${sanitizers})
  target_link_options(warpwalk_options INTERFACE ${sanitizers})
  target_compile_definitions(warpwalk_options INTERFACE WARPWALK_SANITIZE _GLIBCXX_ASSERTIONS)
endif()
if(WARPWALK_HAS_CUDA)
  target_compile_definitions(warpwalk_options INTERFACE WARPWALK_HAS_CUDA)
endif()

# Compiles `text` with the host compiler, and again with nvcc if there is one.
function(warpwalk_compile_twice target name text)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/${name})
  file(CONFIGURE OUTPUT ${stem}.cpp CONTENT "${text}" @ONLY)
  target_sources(${target} PRIVATE ${stem}.cpp)
  if(WARPWALK_HAS_CUDA)
    file(CONFIGURE OUTPUT ${stem}.cu CONTENT "${text}" @ONLY)
    target_sources(${target} PRIVATE ${stem}.cu)
  endif()
endfunction()
