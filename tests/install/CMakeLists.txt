# A user's project, which finds an installed Warpwalk.
cmake_minimum_required(VERSION 3.22)
project(captured LANGUAGES CXX)
find_package(warpwalk 0.1 REQUIRED)
add_executable(captured captured.cpp)
target_link_libraries(captured PRIVATE warpwalk::capture)
