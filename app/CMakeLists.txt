# The program. All but main() is a library, which the tests link too.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# This code is not performance-critical, and builds a third faster with -O1.
file(GLOB interface CONFIGURE_DEPENDS cli/*.cpp export/*.cpp lessons/*.cpp panels/*.cpp shell/*.cpp
     sources/code/*.cpp sources/own/*.cpp sources/programs/*.cpp state/*.cpp views/*.cpp
     views/*/*.cpp)
# These loop over every column of pixels, and over the points of the ribbons.
list(FILTER interface EXCLUDE REGEX "/views/pipeline_(plot|ribbons)\\.cpp$")
list(REMOVE_ITEM sources ${CMAKE_CURRENT_SOURCE_DIR}/main.cpp ${interface})
add_library(warpwalk_interface OBJECT ${interface})
target_compile_options(warpwalk_interface PRIVATE $<$<CONFIG:Release>:-O1>)
add_library(warpwalk_app STATIC ${sources} $<TARGET_OBJECTS:warpwalk_interface>)

file(RELATIVE_PATH fonts ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/warpwalk/fonts)
file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/warpwalk)
foreach(target warpwalk_app warpwalk_interface)
  target_link_libraries(
    ${target}
    PUBLIC warpwalk_gpu imgui glm::glm nlohmann_json::nlohmann_json Threads::Threads
    PRIVATE warpwalk_images CLI11::CLI11 PkgConfig::md4c PkgConfig::portal PkgConfig::wayland
            PkgConfig::checksums PkgConfig::file_formats FastFloat::fast_float ${CMAKE_DL_LIBS})
  target_compile_definitions(${target} PRIVATE WARPWALK_VERSION="${PROJECT_VERSION}"
                                               WARPWALK_INSTALLED_FONTS="${fonts}"
                                               WARPWALK_INSTALLED_LIBRARIES="${libraries}")
  target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/common.hpp
                            <filesystem> <glm/glm.hpp> worker/query_context.hpp)
endforeach()
target_precompile_headers(warpwalk_interface PRIVATE views/frame.hpp ui/widgets.hpp)
warpwalk_embed(warpwalk_app embedded_shaders ${PROJECT_SOURCE_DIR}/shaders *.vert *.frag)
warpwalk_embed(warpwalk_app embedded_lessons ${CMAKE_CURRENT_SOURCE_DIR}/lessons texts/*.md
               covers/*.png)
warpwalk_embed(warpwalk_app embedded_page ${CMAKE_CURRENT_SOURCE_DIR}/export page.css page.js)
warpwalk_embed_files(warpwalk_app embedded_examples ${PROJECT_SOURCE_DIR}/docs/examples/programs
                     vector-add.cu convolution.cu stencil.cu histogram.cu merge.cu spmv.cu bfs.cu
                     three-bugs.cu)
warpwalk_embed(warpwalk_app embedded_starters ${CMAKE_CURRENT_SOURCE_DIR}/sources/own/starters *.cu)

add_executable(warpwalk main.cpp)
target_link_libraries(warpwalk PRIVATE warpwalk_app)
add_dependencies(warpwalk warpwalk_runtime)
foreach(library warpwalk_recorder warpwalk_lab_cuda)
  if(TARGET ${library})
    add_dependencies(warpwalk ${library})
  endif()
endforeach()
