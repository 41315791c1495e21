# The recording's format, and the libraries that go into other programs.
file(GLOB sources CONFIGURE_DEPENDS format/*.cpp)
add_library(warpwalk_format STATIC ${sources})
target_link_libraries(warpwalk_format PUBLIC warpwalk_model
                                      PRIVATE nlohmann_json::nlohmann_json PkgConfig::checksums)
set_target_properties(warpwalk_format PROPERTIES POSITION_INDEPENDENT_CODE ON
                                                 CXX_VISIBILITY_PRESET hidden)

file(GLOB sources CONFIGURE_DEPENDS host/*.cpp)
add_library(warpwalk_host STATIC ${sources})
target_link_libraries(warpwalk_host PUBLIC warpwalk_format PRIVATE warpwalk_ptx PkgConfig::dwarf)
set_target_properties(warpwalk_host PROPERTIES POSITION_INDEPENDENT_CODE ON
                                               CXX_VISIBILITY_PRESET hidden)
