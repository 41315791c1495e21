# These two also go into the libraries that other programs load.
file(GLOB sources CONFIGURE_DEPENDS base/*.cpp model/*.cpp)
add_library(warpwalk_model STATIC ${sources})
target_link_libraries(warpwalk_model PUBLIC warpwalk_options fmt::fmt PRIVATE FastFloat::fast_float)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ptx/*.cpp)
add_library(warpwalk_ptx STATIC ${sources})
target_link_libraries(warpwalk_ptx PUBLIC warpwalk_model PRIVATE Threads::Threads)
target_precompile_headers(warpwalk_ptx PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.hpp)

set_target_properties(warpwalk_model warpwalk_ptx PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                             CXX_VISIBILITY_PRESET hidden)
if(WARPWALK_HAS_CUDA)
  add_library(warpwalk_cuda STATIC device/cuda/check.cpp device/cuda/device.cpp
                                   device/cuda/gpu_limits.cpp device/cuda/library.cu)
  target_link_libraries(warpwalk_cuda PUBLIC warpwalk_model CUDA::cudart_static)
  set_target_properties(warpwalk_cuda PROPERTIES POSITION_INDEPENDENT_CODE ON)
endif()
add_subdirectory(capture)

# The library that runs, records, traces and rasterizes. It knows nothing of GL, ImGui or app/.
file(GLOB sources CONFIGURE_DEPENDS device/cpu/*.cpp kernel/*.cpp
     replay/*.cpp analysis/*.cpp raster/*.cpp labs/*.cpp labs/inputs/*.cpp labs/benchmarks/*.cpp)
add_library(warpwalk_gpu STATIC ${sources})
target_link_libraries(warpwalk_gpu PUBLIC warpwalk_ptx warpwalk_format
                                   PRIVATE Boost::context OpenMP::OpenMP_CXX FastFloat::fast_float
                                           PkgConfig::fatbin_packing)

foreach(header cmake/common.hpp gpu/model/run_source.hpp)
  target_precompile_headers(warpwalk_gpu PRIVATE
                            "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/${header}>")
endforeach()

if(WARPWALK_HAS_CUDA)
  target_sources(warpwalk_gpu PRIVATE labs/benchmarks/cub.cu labs/benchmarks/pointers.cu)
  target_link_libraries(warpwalk_gpu PUBLIC warpwalk_cuda)
else()
  target_sources(warpwalk_gpu PRIVATE device/cuda/absent.cpp)
endif()

file(GLOB jobs RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS analysis/*.cu raster/*.cu
     labs/inputs/*.cu)
list(TRANSFORM jobs REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" jobs ${jobs})
warpwalk_compile_twice(warpwalk_gpu jobs "${jobs}")

# The list of labs, in the order of the window's tabs.
warpwalk_add_labs(warpwalk_gpu bitonic radix scan compact reduce kdtree sah grid matmul)
