# The recorder needs only headers. It finds the driver and CUPTI in the process that loads it.
find_program(WARPWALK_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin
             PATHS /usr/local/cuda /opt/cuda)
file(REAL_PATH ${WARPWALK_NVCC} nvcc)
cmake_path(GET nvcc PARENT_PATH bin)
find_path(WARPWALK_DRIVER_INCLUDE builtin_types.h HINTS ${bin}/../include)
find_path(WARPWALK_CUPTI_INCLUDE generated_cuda_meta.h
          HINTS ${bin}/../include ${bin}/../extras/CUPTI/include)
if(WARPWALK_DRIVER_INCLUDE AND WARPWALK_CUPTI_INCLUDE)
  file(STRINGS ${WARPWALK_DRIVER_INCLUDE}/cuda.h version REGEX "^#define CUDA_VERSION 1[2-9]")
endif()
if(NOT version OR WARPWALK_SANITIZE) # A sanitizer's runtime cannot be loaded into another program.
  message(STATUS "No CUPTI of CUDA 12 or later: building without `warpwalk record`")
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpwalk_recorder MODULE ${sources})
target_include_directories(warpwalk_recorder SYSTEM PRIVATE ${WARPWALK_DRIVER_INCLUDE}
                                                            ${WARPWALK_CUPTI_INCLUDE})
target_link_libraries(warpwalk_recorder PRIVATE warpwalk_host warpwalk_images ${CMAKE_DL_LIBS})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(warpwalk_recorder PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined
                                              LINKER:-z,nodelete)
set_target_properties(warpwalk_recorder PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports}
                                                   LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS warpwalk_recorder DESTINATION ${CMAKE_INSTALL_LIBDIR}/warpwalk)
