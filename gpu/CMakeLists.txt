# The library that runs, records, traces and rasterizes. It knows nothing of GL, ImGui or app/.
file(GLOB sources CONFIGURE_DEPENDS runtime/*.cpp runtime/cpu/*.cpp timeline/*.cpp trace/*.cpp
     inspect/*.cpp raster/*.cpp labs/*.cpp labs/inputs/*.cpp speed/*.cpp)
add_library(warpwalk_gpu STATIC ${sources})
target_link_libraries(warpwalk_gpu PUBLIC warpwalk_options fmt::fmt
                                   PRIVATE Boost::context OpenMP::OpenMP_CXX FastFloat::fast_float)

target_precompile_headers(warpwalk_gpu PRIVATE
                          "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/cmake/common.hpp>")

if(WARPWALK_HAS_CUDA)
  target_sources(warpwalk_gpu PRIVATE runtime/cuda/check.cpp runtime/cuda/device.cpp
                                      runtime/cuda/library.cu speed/cub.cu speed/pointers.cu)
  target_link_libraries(warpwalk_gpu PUBLIC CUDA::cudart_static)
else()
  target_sources(warpwalk_gpu PRIVATE runtime/cuda/absent.cpp)
endif()

file(GLOB jobs RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS inspect/*.cu raster/*.cu
     labs/inputs/*.cu)
list(TRANSFORM jobs REPLACE ".+" "#include \"\\0\"\n")
string(JOIN "" jobs ${jobs})
warpwalk_compile_twice(warpwalk_gpu jobs "${jobs}")

# What a user's own lab is compiled against.
set(headers backend.hpp cell.hpp element.hpp entry.hpp geometry.hpp intrinsics.hpp launch.hpp
            library.hpp loaded.hpp porting.hpp raw.hpp recorder.hpp run.hpp span.hpp variant.hpp
            watch.hpp cpu/block.hpp cpu/primitives.hpp cuda/launcher.hpp cuda/primitives.cuh
            cuda/untraced.cuh)
list(TRANSFORM headers PREPEND gpu/runtime/)
set(WARPWALK_LAB_HEADERS ${headers} PARENT_SCOPE)

# The list of labs, in the order of the window's tabs.
warpwalk_add_labs(warpwalk_gpu bitonic radix scan compact reduce kdtree sah grid)
