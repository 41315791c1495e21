find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpwalk_tests ${sources})
warpwalk_compile_twice(warpwalk_tests test_kernels "#include \"tests/support/kernels.cu\"\n")
target_link_libraries(warpwalk_tests PRIVATE warpwalk_app GTest::gtest_main rapidcheck)
target_compile_options(warpwalk_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_precompile_headers(warpwalk_tests PRIVATE
                          "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/support/fixtures.hpp>")
add_dependencies(warpwalk_tests warpwalk)
gtest_discover_tests(warpwalk_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)
