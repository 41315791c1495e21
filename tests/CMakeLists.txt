find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS app/*.cpp gpu/*.cpp support/*.cpp)
add_executable(warpwalk_tests ${sources} fuzz/readers.cpp fuzz/ptx_readers.cpp)
warpwalk_compile_twice(warpwalk_tests test_kernels "#include \"tests/support/kernels.cu\"\n")
warpwalk_compile_to_ptx(test_kernels "#include \"tests/support/kernels.cu\"\n")
warpwalk_embed_ptx(warpwalk_tests embedded_test_ptx test_kernels)
target_link_libraries(warpwalk_tests PRIVATE warpwalk_app warpwalk_images GTest::gtest_main rapidcheck PkgConfig::portal)
target_compile_options(warpwalk_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_precompile_headers(warpwalk_tests PRIVATE
                          "$<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/support/fixtures.hpp>")
if(WARPWALK_HAS_CUDA)
  target_sources(warpwalk_tests PRIVATE support/occupancy_kernels.cu)
endif()
add_dependencies(warpwalk_tests warpwalk)
gtest_discover_tests(warpwalk_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 1200)

# The interpreter's tests need nothing of the app.
file(GLOB sources CONFIGURE_DEPENDS ptx/*.cpp)
set(trials ptx/gpu_answers/inputs.cpp ptx/gpu_answers/trial.cpp)
add_executable(warpwalk_ptx_tests ${sources} ${trials})
target_link_libraries(warpwalk_ptx_tests PRIVATE warpwalk_ptx GTest::gtest_main)
target_compile_options(warpwalk_ptx_tests PRIVATE -O0)
include(ptx/kernels/kernels.cmake)
gtest_discover_tests(warpwalk_ptx_tests NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} PROPERTIES TIMEOUT 600)

if(TARGET CUDA::cuda_driver)
  add_executable(warpwalk_ask_gpu ptx/gpu_answers/ask_gpu.cpp ${trials})
  target_link_libraries(warpwalk_ask_gpu PRIVATE warpwalk_ptx CUDA::cuda_driver)
endif()

add_test(NAME Python COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run $<TARGET_FILE:warpwalk>)
add_test(NAME Borders COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/borders)
add_test(NAME Install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/check ${PROJECT_BINARY_DIR})

if(WARPWALK_LINT_UNITS)
  add_library(captured OBJECT install/captured.cpp)
  target_include_directories(captured PRIVATE ${PROJECT_SOURCE_DIR}/gpu/capture)
endif()

if(WARPWALK_SANITIZE)
  add_executable(warpwalk_fuzz fuzz/main.cpp fuzz/readers.cpp fuzz/ptx_readers.cpp support/fixtures.cpp)
  target_link_libraries(warpwalk_fuzz PRIVATE warpwalk_app GTest::gtest -fsanitize=fuzzer)
  add_dependencies(warpwalk_fuzz warpwalk)
else()
  # Only clang can link it, and every build checks that it compiles.
  add_library(warpwalk_fuzz OBJECT fuzz/main.cpp)
  target_link_libraries(warpwalk_fuzz PRIVATE warpwalk_app)
endif()
