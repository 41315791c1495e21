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

# The stand-in for CUDA's runtime, and beside it the headers that clang compiles programs with.
file(GLOB sources CONFIGURE_DEPENDS standin/*.cpp)
add_library(warpwalk_runtime SHARED ${sources})
target_include_directories(warpwalk_runtime SYSTEM PRIVATE clang/include)
target_link_libraries(warpwalk_runtime PRIVATE warpwalk_host warpwalk_ptx PkgConfig::checksums
                                               Threads::Threads)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/standin/exports.map)
target_link_options(warpwalk_runtime PRIVATE LINKER:--version-script=${exports})
set_target_properties(warpwalk_runtime PROPERTIES CXX_VISIBILITY_PRESET hidden LINK_DEPENDS ${exports}
                                                  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/clang/include ${PROJECT_BINARY_DIR}/clang-include SYMBOLIC)
