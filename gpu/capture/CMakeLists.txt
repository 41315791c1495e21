# The recording's format, and the libraries that go into other programs.
file(GLOB sources CONFIGURE_DEPENDS format/*.cpp)
add_library(warpwalk_format STATIC ${sources})
target_link_libraries(warpwalk_format PUBLIC warpwalk_model
                                      PRIVATE nlohmann_json::nlohmann_json PkgConfig::checksums)
set_target_properties(warpwalk_format PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                 CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS images/*.cpp)
add_library(warpwalk_images STATIC ${sources})
target_link_libraries(warpwalk_images PUBLIC warpwalk_ptx PRIVATE PkgConfig::fatbin_packing)
set_target_properties(warpwalk_images PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                 CXX_VISIBILITY_PRESET hidden)

add_subdirectory(recorder)

file(GLOB sources CONFIGURE_DEPENDS host/*.cpp)
add_library(warpwalk_host STATIC ${sources})
target_link_libraries(warpwalk_host PUBLIC warpwalk_format PRIVATE warpwalk_ptx PkgConfig::dwarf)
set_target_properties(warpwalk_host PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden)

# What an own lab's Run does on either device.
add_library(warpwalk_lab_run OBJECT lab/run_recorder.cpp)
target_link_libraries(warpwalk_lab_run PUBLIC warpwalk_format)
set_target_properties(warpwalk_lab_run PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                  CXX_VISIBILITY_PRESET hidden)
if(WARPWALK_HAS_CUDA)
  add_library(warpwalk_lab_cuda SHARED lab/gpu_machine.cpp)
  target_link_libraries(warpwalk_lab_cuda PRIVATE warpwalk_lab_run warpwalk_ptx warpwalk_cuda)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/lab/exports.map)
  target_link_options(warpwalk_lab_cuda PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined)
  set_target_properties(warpwalk_lab_cuda PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports}
                                                     LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
# The headers that it is compiled against lie beside those libraries.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/lab-include)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/gpu ${PROJECT_BINARY_DIR}/lab-include/gpu SYMBOLIC)

# The stand-in for CUDA's runtime, and beside it the headers that clang compiles programs with.
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/clang/include ${PROJECT_BINARY_DIR}/clang-include SYMBOLIC)
if(WARPWALK_SANITIZE)
  # A sanitizer's runtime cannot be loaded into another program, so a build without one makes it.
  include(ExternalProject)
  ExternalProject_Add(
    warpwalk_runtime
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DWARPWALK_CUDA=OFF
    BUILD_COMMAND ${CMAKE_COMMAND} --build . --target warpwalk_runtime
    BUILD_ALWAYS ON
    INSTALL_COMMAND ${CMAKE_COMMAND} -E copy libwarpwalk_runtime.so ${PROJECT_BINARY_DIR})
  return()
endif()
file(GLOB sources CONFIGURE_DEPENDS standin/*.cpp lab/cpu_machine.cpp lab/interpreted_launches.cpp)
add_library(warpwalk_runtime SHARED ${sources})
target_include_directories(warpwalk_runtime SYSTEM PRIVATE clang/include)
target_link_libraries(warpwalk_runtime PRIVATE warpwalk_lab_run warpwalk_host warpwalk_ptx
                                               PkgConfig::checksums Threads::Threads)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/standin/exports.map)
target_link_options(warpwalk_runtime PRIVATE LINKER:--version-script=${exports})
set_target_properties(warpwalk_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports}
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
