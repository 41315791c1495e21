# Compiles kernels to the PTX that the interpreter runs: with nvcc, or with clang if CUDA is off.
find_program(WARPWALK_CLANG NAMES clang++)
if(WARPWALK_HAS_CUDA)
  set(found ${WARPWALK_NVCC})
elseif(WARPWALK_CLANG)
  set(found ${WARPWALK_CLANG})
else()
  set(found "")
endif()
set(WARPWALK_PTX_COMPILER "" CACHE FILEPATH "The nvcc or clang++ that compiles the labs to PTX")
if(WARPWALK_PTX_COMPILER)
  set(found ${WARPWALK_PTX_COMPILER})
elseif(NOT found)
  message(FATAL_ERROR "Without the CUDA Toolkit, the labs need clang. Run third_party/install.")
endif()

# With debug information, and with no fused multiply-add, as in a native run.
if(found MATCHES "nvcc[^/]*$")
  set(WARPWALK_PTX_COMMAND ${found} -ptx -G -arch=compute_75 --fmad=false)
else()
  set(WARPWALK_PTX_COMMAND ${found} -x cuda -S -O0 -g -fstandalone-debug -ffp-contract=off -fwrapv
      --cuda-device-only --cuda-gpu-arch=sm_80 -nocudainc -nocudalib --cuda-path=/nonexistent
      -Xclang -target-feature -Xclang +ptx70
      -isystem ${PROJECT_SOURCE_DIR}/gpu/capture/clang/include -include cuda_runtime.h)
endif()

# Compiles `text` as plain CUDA to generated/ptx/NAME.zst, which is compressed.
function(warpwalk_compile_to_ptx name text)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/generated/ptx/${name})
  file(CONFIGURE OUTPUT ${stem}.cu CONTENT "${text}" @ONLY)
  file(CONFIGURE OUTPUT ${stem}.cmake CONTENT
       "file(ARCHIVE_CREATE OUTPUT \"${stem}.zst\" PATHS \"${stem}.ptx\" FORMAT raw COMPRESSION Zstd
                            COMPRESSION_LEVEL 9)\n")
  add_custom_command(
    OUTPUT ${stem}.zst
    BYPRODUCTS ${stem}.ptx
    COMMAND ${WARPWALK_PTX_COMMAND} -std=c++20 -w -DWARPWALK_PLAIN -I${PROJECT_SOURCE_DIR}
            -MD -MF ${stem}.d -MT ${stem}.zst ${stem}.cu -o ${stem}.ptx
    COMMAND ${CMAKE_COMMAND} -P ${stem}.cmake
    DEPENDS ${stem}.cu
    DEPFILE ${stem}.d
    COMMENT "Compiling ${name} to PTX"
    VERBATIM)
endfunction()

# Defines `std::span<const EmbeddedFile> function()` from the PTX of the names in ARGN.
function(warpwalk_embed_ptx target function)
  list(TRANSFORM ARGN APPEND .zst)
  warpwalk_embed_files(${target} ${function} ${CMAKE_CURRENT_BINARY_DIR}/generated/ptx ${ARGN})
endfunction()
